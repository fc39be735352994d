"""An S3-compatible bucket.

django-storages fetches a whole object before the first byte can be read. This reads as it goes,
from any offset, so that a large download starts at once, resumes, and takes no memory.
"""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import boto3
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import ClientError
from django.core.files import File
from django.core.files.storage import Storage

# A student waits for the answer, so a store that is down is given up on within seconds.
_CONFIG = Config(
    connect_timeout=2,
    read_timeout=20,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=50,
    # Not every S3-compatible server knows Amazon's newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_TRANSFER = TransferConfig(use_threads=False)  # one part in memory at a time


@contextmanager
def _as_a_file(name: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response["Error"]["Code"] in ("404", "NoSuchKey"):
            raise FileNotFoundError(name) from error
        raise


class ObjectReader(io.RawIOBase):
    def __init__(self, client: Any, bucket: str, key: str) -> None:
        self.client, self.address, self.position = client, {"Bucket": bucket, "Key": key}, 0
        self.body: Any = None
        with _as_a_file(key):
            reply = client.get_object(**self.address)
        self.body, self.size = reply["Body"], int(reply["ContentLength"])
        self.body_position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        data = self._next(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._next(None)

    def _next(self, size: int | None) -> bytes:
        if self.position >= self.size:
            return b""
        if self.position != self.body_position:
            self.body.close()
            reply = self.client.get_object(**self.address, Range=f"bytes={self.position}-")
            self.body = reply["Body"]
        data: bytes = self.body.read(size)
        self.position = self.body_position = self.position + len(data)
        return data

    def close(self) -> None:
        if self.body:
            self.body.close()
        super().close()


class BucketStorage(Storage):
    def __init__(
        self, bucket: str, endpoint: str | None, region: str, access_key: str, secret_key: str
    ) -> None:
        self.bucket = bucket
        self._options = {
            "endpoint_url": endpoint,
            "region_name": region,
            # Given outright, so that boto3 never looks for credentials on the network.
            "aws_access_key_id": access_key,
            "aws_secret_access_key": secret_key,
        }
        self._clients: dict[int, Any] = {}
        self._lock = threading.Lock()

    @property
    def client(self) -> Any:
        """One for each process: threads may share its connections, and forks may not."""
        with self._lock:
            if (pid := os.getpid()) not in self._clients:
                self._clients[pid] = boto3.Session().client("s3", config=_CONFIG, **self._options)
            return self._clients[pid]

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        reader = ObjectReader(self.client, self.bucket, name)
        file = File(io.BufferedReader(reader), name)
        file.size = reader.size
        return file

    def _save(self, name: str, content: "File[Any]") -> str:
        content.seek(0)
        self.client.upload_fileobj(_KeptOpen(content), self.bucket, name, Config=_TRANSFER)
        return name

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # keys are random, so asking whether one is taken would only cost time

    def delete(self, name: str) -> None:
        self.client.delete_object(Bucket=self.bucket, Key=name)

    def size(self, name: str) -> int:
        with _as_a_file(name):
            return int(self.client.head_object(Bucket=self.bucket, Key=name)["ContentLength"])

    def exists(self, name: str) -> bool:
        try:
            self.size(name)
        except FileNotFoundError:
            return False
        return True

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        prefix = f"{path.rstrip('/')}/" if path else ""
        folders: list[str] = []
        files: list[str] = []
        listing = self.client.get_paginator("list_objects_v2")
        for page in listing.paginate(Bucket=self.bucket, Prefix=prefix, Delimiter="/"):
            folders += [one["Prefix"][len(prefix) : -1] for one in page.get("CommonPrefixes", [])]
            files += [one["Key"][len(prefix) :] for one in page.get("Contents", [])]
        return folders, [name for name in files if name]

    def url(self, name: str | None) -> NoReturn:
        raise NotImplementedError("Stored files have no URL. Send them with common.downloads.")


class _KeptOpen(File):  # type: ignore[type-arg]
    """boto3 closes what it uploads, and the caller may still want to read it."""

    def close(self) -> None:
        pass
