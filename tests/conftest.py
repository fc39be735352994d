import shutil

import pytest
from django.conf import settings
from django.core.cache import caches
from django.utils import timezone, translation

pytest_plugins = [
    "tests.support.inline",
    "tests.support.cast",
    "tests.support.contest",
    "tests.support.server",
    "tests.support.browser",
]

_ON_A_STACK = {"db", "transactional_db", "server", "new_site"}
_SLOW = {"browser", "server", "new_site", "transactional_db"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        used = item.get_closest_marker("django_db") or _ON_A_STACK & set(item.fixturenames)
        if used and not item.get_closest_marker("once"):
            item.add_marker("stack")
    # Slow files go first, so that no worker is left running one alone at the end.
    slow = {item.path for item in items if _SLOW & set(item.fixturenames)}
    items.sort(key=lambda item: item.path not in slow and "operations" not in item.path.parts)


@pytest.fixture(autouse=True)
def _clean_slate():
    """Ids repeat from test to test, so nothing filed under one may outlive its test."""
    yield
    shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)
    for alias, cache in settings.CACHES.items():
        if "locmem" in cache["BACKEND"]:
            caches[alias].clear()
    translation.deactivate()
    timezone.deactivate()
