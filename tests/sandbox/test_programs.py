import json
import stat
import zipfile

import pytest

from scoring.messages import Refused
from scoring.sandbox.config import Outcome
from scoring.sandbox.programs import read_program
from scoring.sandbox.starters import notebook
from tests.scoring.support import zipped

WRITE = 'open("submission.csv", "w", encoding="utf-8").write("año")\n'
WRITE_R = 'cat("año", file = "submission.csv")\n'


def in_r(cells):
    document = json.loads(notebook(cells))
    document["metadata"]["kernelspec"] = {"name": "ir", "language": "R"}
    return json.dumps(document).encode()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


FORMS = {
    "numpy.py": ("import json\n" + WRITE).encode(),
    "json.py": ("import json\njson.dumps(1)\n" + WRITE).encode(),
    "windows.PY": ("# predicción\n" + WRITE).replace("\n", "\r\n").encode("cp1252"),
    "declared.py": ("# -*- coding: latin-1 -*-\n" + WRITE).encode("latin-1"),
    "notepad.py.txt": WRITE.encode("utf-16"),
    "marked.py": WRITE.encode("utf-8-sig"),
    "colab.py": ("!pip install pandas\nget_ipython().system('true')\n" + WRITE).encode(),
    "notebook.ipynb": notebook(["%matplotlib inline\n!pip install x", "%%time\n" + WRITE]),
    "notebook.txt": notebook(["x = (7\n%2)\ndisplay(x)\nassert x == 1", WRITE]),
    "script.r": ('install.packages("x")\nView(1)\n' + WRITE_R)
    .replace("\n", "\r\n")
    .encode("cp1252"),
    "r.ipynb": in_r(["x <- 1", WRITE_R]),
    "report.Rmd": f"# A\n```{{r a, eval=FALSE}}\nstop()\n```\n```{{r}}\n{WRITE_R}```\n".encode(),
    "folder.zip": zipped(
        {
            "work/main.py": "import helper",
            "work/helper.py": WRITE,
            "work/submission.csv": "stale",
            "__MACOSX/work/._main.py": "\0",
        }
    ),
    "windows.zip": zipped({"a\\model.py": "import lib.x", "a\\lib\\x.py": WRITE}),
    "helpers.zip": zipped({"tarea.ipynb": notebook(["import util"]), "util.py": WRITE}),
    "r.zip": zipped({"main.R": 'source("util.R")', "util.R": WRITE_R.encode("cp1252")}),
}


@pytest.mark.parametrize("name", FORMS)
def test_runs_code_as_people_save_it(run, name):
    result = run(FORMS[name], name)
    assert result.output == "año".encode(), result.log


def test_a_zips_own_copies_of_the_data_give_way_to_the_real_files(run):
    source = (
        "open('submission.csv', 'w').write(open('test.csv').read() + open('d/test.csv').read())"
    )
    archive = zipped({"main.py": source, "test.csv": "old", "d/test.csv": "old"})
    assert run(archive, "a.zip", {"test.csv": b"new"}).output == b"newnew"


def test_predictions_inside_the_zip_are_not_taken_for_the_programs(run):
    archive = zipped({"main.py": "pass", "submission.csv": "stale"})
    assert run(archive, "a.zip").outcome is Outcome.BAD_OUTPUT


def test_a_notebooks_traceback_names_the_cell_and_the_line(run):
    result = run(notebook(["x = 0", "y = 1\ny / x"]), "a.ipynb")
    assert result.outcome is Outcome.ERROR
    assert 'File "cell 2", line 2' in result.log
    assert "y / x" in result.log
    assert "cells.py" not in result.log


def test_an_r_notebooks_error_names_the_cell(run):
    result = run(in_r(["x <- 1", "stop('no such column')"]), "a.ipynb")
    assert result.outcome is Outcome.ERROR
    assert "cell 2" in result.log
    assert "no such column" in result.log


def test_a_notebook_can_work_in_parallel(run):
    cells = [
        "import joblib, multiprocessing\ndef double(x): return 2 * x",
        "assert multiprocessing.Pool(2).map(double, [1]) == [2]",
        "assert joblib.Parallel(-1)(joblib.delayed(double)(x) for x in (1, 2)) == [2, 4]",
        WRITE,
    ]
    result = run(notebook(cells), "a.ipynb")
    assert result.outcome is Outcome.OK, result.log


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("submission.csv", b"id,y\n1,2\n", "is not a program"),
        ("a.py", b" \n", "is empty"),
        ("a.py", b"\x89PNG\0\0\0\x01\xff", "not text"),
        ("a.ipynb", notebook(["x"])[:-20], "cut short"),
        ("a.ipynb", b'{"cells": [{"cell_type": "code", "source": 3}]}', "damaged"),
        ("a.ipynb", notebook([" "]), "no cells"),
        ("a.ipynb", notebook(["x"]).replace(b'"python"', b'"julia"'), "julia"),
        ("a.zip", zipped({"main.py": "x"})[:-9], "damaged"),
        ("a.zip", zipped({}), "no program"),
        ("a.zip", zipped({"a.py": "x", "b.py": "x"}), "a.py, b.py"),
        ("a.zip", zipped({"main.py": "x", "../up.py": "x"}), "../up.py"),
        ("a.zip", zipped({"main.py": "x", "a\\..\\..\\up": "x"}), "plain path"),
        ("a.zip", zipped({"main.py": "x", "/tmp/x": "x"}), "plain path"),
        ("a.zip", zipped({"main.py": "x", link("l"): "/tmp"}), "is a link"),
        ("a.zip", zipped({"main.py": "x", "a": "x", "a/b": "x"}), "plain path"),
        ("a.zip", zipped({"main.py": "x", "n" * 300: "x"}), "plain path"),
        ("a.zip", zipped({f"{n}.py": "" for n in range(1001)}), "1000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_could_never_run_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(Refused, match=cause):
        read_program(name, data)


def test_a_zip_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr("scoring.sandbox.programs.MOST_UNPACKED_MB", 1)
    with pytest.raises(Refused, match="1 MB"):
        read_program("a.zip", zipped({"main.py": "x", "big": bytes(2 << 20)}))
