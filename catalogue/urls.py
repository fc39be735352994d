from django.urls import path

from catalogue import views

urlpatterns = [
    path("courses/<slug:course>/examples/", views.examples, name="examples"),
    path("courses/<slug:course>/clone/", views.clone_course, name="clone_course"),
    path("c/<slug:slug>/clone/", views.clone_competition, name="clone_competition"),
]
