"""`backup` and `restore`, on real sites."""

import json
import zipfile

import pytest

from tests.operations import first_format
from tests.operations.classroom import SLUG, Classroom, results
from tests.operations.drills.rush import Rush
from tests.support.programs import wait_for
from tests.support.server import Site
from tests.support.services import Postgres, Redis

EMBEDDED = {"DATABASE_URL": "", "REDIS_URL": ""}


def test_a_backup_taken_during_a_rush_is_whole(new_site, tmp_path):
    site, copy, archive = new_site(), new_site(), tmp_path / "site.zip"
    site.serve()
    classroom = Classroom(site)
    with Rush(classroom, senders=2, pause=0.1) as rush:
        wait_for(lambda: len(rush.uploads) >= 4)
        before = list(rush.uploads)
        site.manage("backup", archive)
    assert {upload.status for upload in rush.uploads} == {202}
    assert len(rush.uploads) > len(before)
    assert archive.stat().st_mode & 0o777 == 0o600

    refusal = site.manage("restore", archive, check=False)
    assert (refusal.returncode, "has data already" in refusal.stderr) == (1, True)
    classroom.score(classroom.students[0])
    site.stop()

    copy.manage("restore", archive)
    copy.serve()
    moved = classroom.moved_to(copy)
    numbers = {upload.id: upload.number for upload in rush.uploads}
    ids = {row["id"] for row in moved.submissions()}
    assert {upload.id for upload in before} <= ids
    for pk in ids:  # those that were waiting are scored here, from their files
        assert moved.instructor.result(pk)["public_score"] == numbers[pk]
        assert moved.instructor.api.get(f"/submissions/{pk}/file").status_code == 200


def test_an_embedded_site_moves_to_postgresql_with_its_boards_and_grades(tmp_path):
    archive = tmp_path / "site.zip"
    with Site(tmp_path / "old", **EMBEDDED) as old:
        old.serve()
        classroom = first_format.hold_a_competition(old)
        expected = results(classroom.instructor.api)
        old.manage("backup", archive)
    assert sorted(grade for _, grade in expected["grades"]) == [0, 20, 20]
    with (
        Postgres() as postgres,
        Redis() as redis,
        Site(tmp_path / "new", DATABASE_URL=postgres.url, REDIS_URL=redis.url) as new,
    ):
        # A site that was started to try it out, and never used, still counts as empty.
        trial = new.serve()
        wait_for(lambda: new.manage("health", "sweeper", check=False).returncode == 0)
        trial.terminate()
        trial.wait()
        new.manage("restore", archive)
        new.serve()
        moved = classroom.moved_to(new)
        assert results(moved.instructor.api) == expected
        signed_in = {"Cookie": f"sessionid={moved.students[0].session}"}
        assert new.http.get(f"/c/{SLUG}/", headers=signed_in).status_code == 200
        assert moved.score(moved.students[0]) > max(row[0] for row in expected["submissions"])


def test_data_stored_in_the_first_format_opens(new_site):
    site = new_site()
    site.manage("restore", first_format.ARCHIVE)
    site.serve()
    token = site.manage("token", "instructor@example.org").stdout.strip()
    instructor = site.person("instructor@example.org", f"{token} no-session")
    expected = json.loads(first_format.RESULTS.read_text())
    assert results(instructor.api) == expected
    # The stored solution and predictions are read again, by today's code.
    api, path = instructor.api, f"/competitions/{SLUG}"
    api.patch(path, json={"metric": "rmse", "reason": "A test."}).raise_for_status()
    wait_for(lambda: api.get(path).json()["metric"] == "rmse")
    assert results(api)["private"] == expected["private"]  # every row is off by the same amount


@pytest.mark.once
def test_what_is_no_usable_backup_is_refused_with_its_cause(new_site, tmp_path):
    site = new_site()
    (tmp_path / "cut.zip").write_bytes(first_format.ARCHIVE.read_bytes()[:-500])
    with zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        manifest = {"format": 2, "version": "9.0", "migrations": []}
        newer.writestr("manifest.json", json.dumps(manifest))
    for command, name, cause in (
        ("restore", "cut.zip", "is damaged"),
        ("restore", "newer.zip", "made by Referee 9.0"),
        ("backup", "empty.zip", "no site to back up"),
    ):
        done = site.manage(command, tmp_path / name, check=False)
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
