import os
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from referee import sweeps
from referee.storage import folder


def test_a_file_and_its_folders_are_on_disk_before_it_counts_as_saved(monkeypatch, settings):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    path = Path(default_storage.path(default_storage.save("a/b/key", ContentFile(b"rows"))))
    assert path.read_bytes() == b"rows"
    assert synced == [one.stat().st_ino for one in (path, *path.parents[:3])]


def test_a_failed_save_leaves_nothing(monkeypatch):
    def fail(path):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(folder, "sync", fail)
    with pytest.raises(OSError, match="No space"):
        default_storage.save("a/key", ContentFile(b"rows"))
    assert default_storage.listdir("a") == ([], [])


def test_a_stored_file_has_no_url():
    with pytest.raises(NotImplementedError):
        default_storage.url(default_storage.save("a/key", ContentFile(b"rows")))


@pytest.mark.django_db
def test_only_abandoned_uploads_are_tidied_away(settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    abandoned, arriving = tmp_path / "a.upload.csv", tmp_path / "b.upload.csv"
    abandoned.touch()
    arriving.touch()
    os.utime(abandoned, (0, (timezone.now() - 2 * sweeps.STALE).timestamp()))
    sweeps.tidy()
    assert list(tmp_path.iterdir()) == [arriving]
