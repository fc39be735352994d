"""What the supervisor imports before it forks, so that its children share one copy."""

import sys
from importlib import import_module
from importlib.abc import MetaPathFinder

import pyarrow as pa
from django.conf import settings
from django.utils.module_loading import autodiscover_modules


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *where: object, **more: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _start_arrow_without_pandas() -> None:
    """Arrow imports pandas to make its first array, if it can: 35 MB in each process, unused."""
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([0]).to_numpy()
    finally:
        sys.meta_path.remove(finder)


def preload() -> None:
    _start_arrow_without_pandas()
    import_module(settings.ROOT_URLCONF)
    autodiscover_modules("tasks", "sweeps")
