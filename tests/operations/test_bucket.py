"""S3 storage, on SeaweedFS."""

import random
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.core.files.base import ContentFile

from common import files
from common.downloads import download
from tests.operations.classroom import Classroom
from tests.support.server import Site
from tests.support.services import Postgres, Redis, SeaweedFS


@pytest.fixture(scope="module")
def s3():
    with SeaweedFS() as s3:
        yield s3


@pytest.fixture
def bucket(s3, settings):
    backend = {"BACKEND": "referee.storage.bucket.BucketStorage", "OPTIONS": s3.options}
    settings.STORAGES = settings.STORAGES | {"default": backend}
    return files.default_storage


def test_a_file_of_several_parts_comes_back_whole_or_from_any_offset(bucket, rf):
    content = random.Random(0).randbytes(20 * 2**20)
    upload = ContentFile(content, "data.bin")
    key = files.store("whole", upload).key
    assert not upload.closed
    assert files.read(key) == content
    with files.local_path(key) as path:
        assert path.read_bytes() == content
    reply = download(rf.get("/", headers={"Range": "bytes=9000000-"}), key, "data.bin")
    assert b"".join(reply.streaming_content) == content[9_000_000:]
    assert files.read(files.store("whole", b"").key) == b""


def test_a_folder_goes_with_all_that_is_in_it(bucket):
    gone = [files.store(folder, b"rows").key for folder in ("courses/1", "courses/1/inner")]
    kept = files.store("courses/10", b"rows").key
    files.discard_folder("courses/1")
    assert [bucket.exists(key) for key in (*gone, kept)] == [False, False, True]
    with pytest.raises(FileNotFoundError):
        files.read(gone[0])


def test_a_stored_file_has_no_public_url(bucket, s3):
    key = files.store("private", b"labels").key
    with pytest.raises(NotImplementedError):
        bucket.url(key)
    assert httpx.get(f"{s3.url}/{s3.bucket}/{key}", trust_env=False).status_code == 403


def test_machines_that_share_no_folder_work_as_one_site(s3, tmp_path):
    with (
        Postgres() as postgres,
        Redis() as redis,
        Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url, **s3.settings) as site,
    ):
        site.manage("migrate")
        site.serve(command="web")
        site.start("sweeper", REFEREE_DATA_DIR=str(tmp_path / "sweeper"))
        classroom = Classroom(site)
        # The first is stopped before the second starts, so each is seen to score alone.
        for name in ("first", "second"):
            worker = site.start("worker", REFEREE_DATA_DIR=str(tmp_path / name))
            classroom.score(classroom.students[0])
            if name == "first":
                worker.terminate()
                worker.wait()
        site.start("worker", REFEREE_DATA_DIR=str(tmp_path / "first"))
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(classroom.score, classroom.students * 4))
        assert list(tmp_path.glob("*/files")) == []

        site.manage("backup", tmp_path / "site.zip")
        with Site(tmp_path / "copy", DATABASE_URL="", REDIS_URL="") as copy:
            copy.manage("restore", tmp_path / "site.zip")
            assert len(list(copy.folder.glob("data/files/courses/*/*"))) >= 14

        s3.stop()
        reply = classroom.send(classroom.students[0], 1)
        assert reply.status_code == 503
        assert "no attempt was used" in reply.json()["detail"]
        assert s3.keys["secretKey"] not in site.log
