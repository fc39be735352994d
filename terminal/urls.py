from django.urls import path

from terminal import views

urlpatterns = [
    path("client/", views.instructions, name="client"),
    path("client/requirements.txt", views.requirements, name="client_requirements"),
    path("client/<str:name>", views.wheel, name="client_wheel"),
]
