"""Every address of the site, taken from its URL configuration."""

import re
from itertools import product

from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def patterns(resolver=None, prefix="/"):
    found = []
    for entry in (resolver or get_resolver()).url_patterns:
        pattern = prefix + str(entry.pattern)
        found += patterns(entry, pattern) if isinstance(entry, URLResolver) else [pattern]
    return list(dict.fromkeys(found))


def addresses(values, ids=(1, 2, 3)):
    """(pattern, path) for each way of filling in a pattern. Unknown parameters get small ids."""
    for pattern in patterns():
        names = PARAMETER.findall(pattern)
        for chosen in product(*(values.get(name, ids) for name in names)):
            filling = iter(chosen)
            yield pattern, PARAMETER.sub(lambda _, rest=filling: str(next(rest)), pattern)


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content
