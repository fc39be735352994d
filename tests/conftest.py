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
