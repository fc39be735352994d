from importlib import import_module

from django.apps import AppConfig


class CompetitionsConfig(AppConfig):
    name = "competitions"

    def ready(self) -> None:
        import_module("competitions.receivers")
