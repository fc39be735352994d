"""The files that runs are given, the starters that read them, and the lab's designs."""

import numpy as np
import pytest

from scoring.answer_key import ScoringConfig, prepare
from scoring.sandbox.cases import Layout, plain, take
from scoring.sandbox.checking import agreement, check
from scoring.sandbox.lab import bootstrap
from scoring.sandbox.starters import Task, starter
from scoring.tables import read_table

LAYOUT = Layout("id", ["y"], ["id", "x"], {"y": "0"}, classes=False)


def columns(text):
    return plain(read_table(text.encode()))


def rows(count, label=lambda row: 2 * row, header="id,x,y"):
    return columns(header + "\n" + "".join(f"{n + 1},{n},{label(n)}\n" for n in range(count)))


def trial(layout, train):
    kept, held = layout.hold_out(train, 1000)
    return layout.case(take(train, kept), take(train, held))


def test_a_spreadsheets_table_reaches_code_as_plain_csv():
    train = columns("id;x;nota;y\n1;1,5;a, b;2\n2;;c;1.234,5\n")
    assert LAYOUT.case(train, train).files["train.csv"] == (
        b'id,x,nota,y\n1,1.5,"a, b",2\n2,,c,1234.5\n'
    )


def test_a_trial_asks_about_rows_that_it_does_not_train_on():
    case = trial(LAYOUT, rows(50))
    train, test, sample = (read_table(data) for data in case.files.values())
    assert (train.n_rows, test.names, sample.names) == (40, ["id", "x"], ["id", "y"])
    assert sorted([*train.numbers("id"), *test.numbers("id")]) == list(range(1, 51))
    assert sample.text("id") == test.text("id")


def test_a_label_column_in_the_test_file_stays_empty():
    layout = Layout("id", ["y"], ["ID", "x", "Y"], {"y": "0"}, classes=False)
    test = read_table(trial(layout, rows(10)).files["test.csv"])
    assert test.text("Y").to_pylist() == ["", ""]


def test_a_trial_trains_on_every_class():
    layout = Layout("id", ["y"], ["id", "x"], {"y": "0"}, classes=True)
    case = trial(layout, rows(50, lambda row: min(row // 2, 8)))
    assert set(read_table(case.files["train.csv"]).numbers("y")) == set(range(9))
    assert len(set(case.answers["y"].to_pylist())) == 9


def test_training_data_without_ids_or_labels_still_makes_a_trial():
    key = prepare(b"id,y\n7,a\n8,b\n9,a\n", ScoringConfig("ari"))
    case = trial(LAYOUT, rows(10, header="u,x,v"))
    assert check(key, case, b"id,y\n1,0\n2,1\n").status == "scored"
    assert check(key, case, b"id,y\n1,0\n").status == "rejected"


def test_a_bootstrap_never_trains_on_the_rows_that_it_scores():
    design = bootstrap(LAYOUT, rows(50))
    first, second = (read_table(design.case(k).files["train.csv"]) for k in (0, 1))
    assert not set(first.numbers("y")) & set(design.observed(0))
    assert first.text("x") != second.text("x")
    assert len(set(first.numbers("x"))) < len(set(first.numbers("id"))) == 40
    x = read_table(design.case(0).files["test.csv"]).numbers("x")
    fits = np.array([2 * x + 1, 2 * x + 1])
    assert (design.terms(fits).bias2, design.terms(fits).variance) == (1, 0)
    assert design.curves(fits).fits[0] == [2 * x + 1 for x in design.curves(fits).x]


def test_agreement_counts_rows_whatever_their_order():
    key = prepare(b"id,y\n1,1\n2,2\n3,3\n", ScoringConfig("rmse"))
    found = agreement(key, b"id,y\n1,1\n2,2\n3,3\n", b"id,y\n3,3.5\n2,2.0000001\n1,1\n")
    assert (found.rows, found.same_rows, found.largest_difference) == (3, 2, 0.5)


NAME = 'año "y" {0}\\'
STARTS = {
    "numbers": ("rmse", lambda row: 2 * row, lambda score: score < 1),
    "labels": ("accuracy", lambda row: "sí" if row > 25 else "no", lambda score: score >= 0.8),
    "probability": ("roc_auc", lambda row: "sí" if row > 25 else "no", lambda score: score > 0.7),
    "constant": ("rmse", lambda row: 3, lambda score: score == 3),
}


@pytest.mark.parametrize("name", ["starter.py", "starter.R"])
@pytest.mark.parametrize("rule", STARTS)
def test_a_starter_works_as_it_is(run, name, rule):
    metric, label, good = STARTS[rule]
    quoted = '"' + NAME.replace('"', '""') + '"'
    key = prepare(f"id,{quoted}\n1,{label(0)}\n2,{label(49)}\n".encode(), ScoringConfig(metric))
    layout = Layout("id", [NAME], ["id", "x"], {NAME: "0"}, classes=bool(key.classes))
    case = trial(layout, rows(50, label, f"id,x,{quoted}"))
    result = run(starter(name, Task(rule, "id", NAME, NAME, "sí")), name, case.files)
    assert result.output, result.log
    assert good(check(key, case, result.output).public)
