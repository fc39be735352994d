from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "catalogue"

    def ready(self) -> None:
        from catalogue import panels
        from competitions.hooks import registry

        registry.panels["new"].append(panels.examples)
        registry.panels["overview"].insert(0, panels.before_publishing)
        registry.panels["settings"].append(panels.next_term)
        registry.panels["course"].append(panels.course)
