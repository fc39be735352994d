"""Sending a stored file: streamed, resumable, and never shown as a page."""

import re
from collections.abc import Iterator

from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from common.files import open_stored

_RANGE = re.compile(r"bytes=(\d{1,18})-(\d{0,18})")
_CHUNK = 2**20


def _chunks(file: "File[bytes]", start: int, stop: int) -> Iterator[bytes]:
    with file:
        file.seek(start)
        for position in range(start, stop, _CHUNK):
            yield file.read(min(_CHUNK, stop - position))


def download(request: HttpRequest, key: object, name: str, sha256: str = "") -> HttpResponseBase:
    file = open_stored(key)
    start, stop, etag = 0, file.size, f'"{sha256}"'
    wanted = _RANGE.fullmatch(request.headers.get("Range", ""))
    # If the file has changed since the first part was fetched, all of it goes again.
    if wanted and request.headers.get("If-Range", etag) == etag:
        start, stop = int(wanted[1]), min(int(wanted[2] or stop) + 1, stop)
        if start >= stop:
            with file:
                return HttpResponse(status=416, headers={"Content-Range": f"bytes */{file.size}"})
        status, headers = 206, {"Content-Range": f"bytes {start}-{stop - 1}/{file.size}"}
    else:
        status, headers = 200, {}
    headers |= {
        "Accept-Ranges": "bytes",
        "Cache-Control": "private, no-cache",
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Content-Length": str(stop - start),
        "Content-Type": "application/octet-stream",
    }
    if sha256:
        headers["ETag"] = etag
    return StreamingHttpResponse(_chunks(file, start, stop), status=status, headers=headers)
