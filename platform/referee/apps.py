from importlib import import_module

from django.apps import AppConfig
from django.db import connection
from django.db.backends.signals import connection_created


class RefereeConfig(AppConfig):
    name = "referee"

    def ready(self) -> None:
        import_module("referee.celery")
        if connection.vendor == "postgresql":
            connection_created.connect(import_module("referee.postgres").read_times_quickly)
