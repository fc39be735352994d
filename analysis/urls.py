from django.urls import path

from analysis.views import pages

urlpatterns = [
    path("c/<slug:slug>/analysis/", pages.overfitting, name="analysis"),
    path("c/<slug:slug>/analysis/compare/", pages.compare, name="analysis_compare"),
    path("c/<slug:slug>/analysis/reports/", pages.report, name="analysis_reports"),
]
