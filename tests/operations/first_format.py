"""A small site as the first release stores it. Every later release must open it.

`python -m tests.operations.first_format` writes it anew. That is right only while no release
exists: afterwards, a failure to open it means that a migration is missing.
"""

import json
import tempfile
from pathlib import Path

from tests.operations.classroom import SLUG, Classroom, results
from tests.support.server import Site

ARCHIVE = Path(__file__).parent / "stored" / "format-1.zip"
RESULTS = ARCHIVE.with_suffix(".json")


def hold_a_competition(site):
    """From the first upload to the grades, with one file that is rejected."""
    classroom = Classroom(site, students=3, rows=40)
    for student in classroom.students * 2:
        classroom.score(student)
    short = {"file": ("short.csv", b"id,y\n1,1\n")}
    student.result(student.api.post(f"/competitions/{SLUG}/submissions", files=short).json()["id"])
    classroom.close_and_grade()
    return classroom


def main():
    # With a key from the environment, the archive holds none.
    settings = {"DATABASE_URL": "", "REDIS_URL": "", "REFEREE_SECRET_KEY": "not secret " * 5}
    with tempfile.TemporaryDirectory() as folder, Site(folder, **settings) as site:
        site.serve()
        found = results(hold_a_competition(site).instructor.api)
        print(site.manage("backup", ARCHIVE).stdout, end="")
    ARCHIVE.chmod(0o644)
    RESULTS.write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main()
