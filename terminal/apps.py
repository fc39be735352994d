from django.apps import AppConfig


class TerminalConfig(AppConfig):
    name = "terminal"

    def ready(self) -> None:
        from competitions.hooks import registry
        from terminal.views import panel

        for place in ("overview", "submit"):
            registry.panels[place].append(panel)
