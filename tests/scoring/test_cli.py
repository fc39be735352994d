import json
from pathlib import Path

import pytest

from scoring.cli import main


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("solution.csv").write_text("id,y,Usage\n1,a,Public\n2,b,Public\n3,b,Private\n")
    Path("good.csv").write_text("id,guess\n1,b\n2,b\n3,b\n")
    Path("bad.csv").write_text("id,y\n1,\x1b[2J\n")

    def run(arguments):
        status = main(["--solution", "solution.csv", *arguments.split()])
        return status, *capsys.readouterr()

    return run


def test_json_has_a_line_for_each_file_in_order(score):
    status, out, _ = score("--metric accuracy --json good.csv bad.csv absent.csv")
    good, bad, absent = map(json.loads, out.splitlines())
    assert status == 1
    assert good == {
        "file": "good.csv",
        "status": "scored",
        "public": 0.5,
        "private": 1.0,
        "notices": ["No column is called “y”, so the predictions were read from column 2."],
        "errors": [],
    }
    assert (bad["status"], bad["public"], len(bad["errors"])) == ("rejected", None, 2)
    assert "absent.csv cannot be read" in absent["errors"][0]


def test_parameters_and_secondary_metrics(score):
    status, out, _ = score("--metric recall --positive b --secondary precision,accuracy good.csv")
    assert status == 0
    assert out.splitlines()[:2] == [
        "good.csv: recall public 1, private 1",
        "  precision public 0.5, private 1",
    ]


def test_payoff_table_from_a_file(score):
    Path("gains.csv").write_text(",a,b\na,1,-5\nb,0,2\n")
    assert "public -3, private 2" in score("--metric payoff --payoff gains.csv good.csv")[1]


def test_a_folder_gives_its_tables_at_any_depth(score):
    for name in ("one/p.csv", "one/work.ipynb", ".ipynb_checkpoints/p.csv"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(Path("good.csv").read_bytes())
    _, out, _ = score("--metric accuracy --json .")
    files = [json.loads(line)["file"] for line in out.splitlines()]
    assert files == ["bad.csv", "good.csv", "one/p.csv"]


def test_a_cell_cannot_steer_the_terminal(score):
    assert "Found: ?[2J" in score("--metric accuracy bad.csv")[1]


@pytest.mark.parametrize(
    ("options", "phrase"), [("rmse", "needs numbers"), ("accuracy --k 3", "no effect")]
)
def test_a_bad_solution_or_option_is_no_verdict(score, options, phrase):
    status, out, err = score(f"--metric {options} good.csv")
    assert (status, out) == (2, "")
    assert phrase in err
