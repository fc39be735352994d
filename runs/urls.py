from django.urls import path

from runs.views import code, labs, metrics, reproductions

urlpatterns = [
    path("c/<slug:slug>/code/", code.code, name="code"),
    path("c/<slug:slug>/code/starter.<str:suffix>", code.starter, name="starter"),
    path("c/<slug:slug>/lab/", labs.class_lab, name="class_lab"),
    path("submissions/<int:submission_id>/lab/", labs.lab, name="lab"),
    path("c/<slug:slug>/custom-metric/", metrics.custom_metric, name="custom_metric"),
    path("c/<slug:slug>/custom-metric/file", metrics.metric_file, name="metric_file"),
    path("c/<slug:slug>/reproduce/", reproductions.reproductions, name="reproductions"),
    path(
        "c/<slug:slug>/reproduce/<int:attachment_id>/",
        reproductions.reproduction,
        name="reproduction",
    ),
]
