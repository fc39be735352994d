import json
import subprocess
import sys

import pytest

from scoring.judge import align, training_key
from tests.scoring.support import key_for, refusal, rejected, scored

BINARY = "id,y\n1,0\n2,1\n"
WORDS = "id,y\n1,ham\n2,spam\n"
THREE = "id,y\n1,a\n2,b\n3,c\n"


def test_usage_weights_and_groups():
    key = key_for(
        "usage,Group,y,id,Weight\nPublic,a,1,1,3\n public ,a,2,2,1\nPRIVATE,,3,3,2\nIgnored,,,4,\n",
        "mae",
    )
    assert (key.id_column, key.prediction_columns) == ("id", ("y",))
    assert key.groups.tolist() == [0, 0, 1, 2]
    verdict = scored(key, "id,y\n1,2\n2,7\n3,0\n4,99\n")
    assert (verdict.public, verdict.private) == (2, 3)
    assert key.evaluate(verdict.predictions, [[1, 3, 0, 0], [0, 0, 1, 0]]).tolist() == [3, 3]
    assert "no row: 4" in rejected(key, "id,y\n1,2\n2,7\n3,0\n")


def test_without_usage_every_row_is_public():
    key = key_for(BINARY)
    assert not key.has_usage
    assert scored(key, BINARY).private is None


@pytest.mark.parametrize(
    ("solution", "id_column", "targets"),
    [
        ("Survived,PassengerId\n0,7\n1,8\n", "PassengerId", ("Survived",)),
        ("y,name\n0,a\n0,b\n1,c\n1,d\n", "name", ("y",)),
        ("y,row\n0.5,1\n1.5,2\n", "row", ("y",)),
        ("row,paid\n1,5\n2,6\n", "row", ("paid",)),
        (",y\n0,5\n1,6\n", "id", ("y",)),
        (",a,b\n0,.5,1\n1,.7,1\n", "id", ("a", "b")),
        ('"","name","y"\n"1","a",5\n"2","b",6\n', "name", ("y",)),
        ("id,Weight,Usage\n1,5,Public\n2,6,Public\n", "id", ("Weight",)),
        ("id,usage,Usage\n1,5,Public\n2,6,Public\n", "id", ("usage",)),
    ],
)
def test_finds_the_id_and_the_targets(solution, id_column, targets):
    for given in (None, id_column):
        key = key_for(solution, id_column=given)
        assert (key.id_column, key.target_columns, key.weights) == (id_column, targets, None)


@pytest.mark.parametrize(
    ("solution", "options", "phrase"),
    [
        (BINARY, {"metric": "auc"}, "no metric called “auc”"),
        (BINARY, {"secondary": ("accuracy",)}, "cannot be shown beside"),
        (BINARY, {"id_column": "key"}, "no id column “key”"),
        (BINARY, {"alpha": 1}, "parameter alpha"),
        (BINARY, {"metric": "pinball", "quantile": 90}, "between 0 and 1"),
        (BINARY, {"metric": "map_at_k", "k": 2.5}, "whole number"),
        (BINARY, {"metric": "mape"}, "lines 2"),
        (BINARY, {"metric": "payoff"}, "payoff table needs"),
        (BINARY, {"metric": "payoff", "payoff": {"0": {"a": 1, "b": 2}}}, "classes: 1"),
        (WORDS, {}, "needs numbers"),
        (WORDS, {"metric": "f1"}, "which class is the positive"),
        (WORDS, {"metric": "f1", "positive": "egg"}, "not among ham, spam"),
        (THREE, {"metric": "recall"}, "for two classes"),
        (THREE, {"metric": "quadratic_kappa"}, "order of the classes"),
        ("id,y\n", {}, "no rows"),
        ("y\n1\n", {}, "id,target,Usage"),
        ("1,0\n2,1\n", {}, "needs a header"),
        ("id,y\n1,0\n1.0,1\n", {}, "repeated: 1.0 (1 in all; lines 3)"),
        ("id,y\n1,0\n,1\n", {}, "no id"),
        ("id,y\n1,0\n2,\n3,1\n", {"metric": "accuracy"}, "no value in “y”"),
        ("id,y\n1,0\n2,NA\n3,1\n", {"metric": "accuracy"}, "it has NA"),
        ("id,y\n1,a\n2,a\n", {"metric": "accuracy"}, "same class"),
        ("id,y,y\n1,0,1\n", {}, "share one"),
        ("id,a,b\n1,0,2\n", {"metric": "hamming_loss"}, "only 0, 1"),
        ("id,a,b\n1,0,1\n", {"metric": "mcc"}, "one target column"),
        ("id,y,Usage\n1,0,Test\n", {}, "rows have Test"),
        ("id,y,Usage\n1,0,Private\n", {}, "No row has the Usage Public"),
        ("id,y,Usage\n1,0,Public\n2,1,Private\n", {"metric": "roc_auc"}, "same true value"),
        ("id,y,Weight\n1,0,-1\n", {}, "0 or more"),
        ("id,y,Weight\n1,0,0\n", {}, "weight 0"),
        ("id,height,weight\n1,170,60\n", {}, "row weights or a target"),
        ("id,y\n" + "".join(f"{n},{n}.5\n" for n in range(30)), {"metric": "accuracy"}, "rmse"),
        ('id,y\n1,"[1, 2]"\n', {"metric": "map_at_k"}, "only spaces"),
    ],
)
def test_refused(solution, options, phrase):
    assert phrase in refusal(key_for, solution, **options)


def test_every_cause_at_once():
    errors = refusal(key_for, "id,y,Usage\n1,x,Public\n1,1,Test\n", "pinball", quantile=2)
    for phrase in ("repeated", "Test", "quantile", "needs numbers"):
        assert phrase in errors


def test_classes_from_the_training_data():
    key = key_for("id,y\n1,10\n2,2.0\n", "log_loss", classes=("1.0", "2"))
    assert key.prediction_columns == ("1", "2", "10")
    assert key_for("id,y\n1,10\n2,2.0\n", "log_loss", classes=key.classes).classes == key.classes
    key = key_for("id,y\n1,True\n2,True\n", "accuracy", classes=("TRUE", "FALSE"))
    assert key.classes == ("FALSE", "True")


def test_the_positive_class():
    guess = "id,y\n1,{1}\n2,{1}\n"
    for pair in (("0", "1"), ("-1", "1"), ("no", "Yes"), ("No", "Sí"), ("FALSE", "TRUE")):
        key = key_for("id,y\n1,{}\n2,{}\n".format(*pair), "recall")
        assert scored(key, guess.format(*pair)).public == 1
    assert scored(key_for(WORDS, "recall", positive="ham"), guess.format("", "spam")).public == 0
    assert scored(key_for(WORDS, "roc_auc", positive="ham"), "id,y\n1,.9\n2,.1\n").public == 1


@pytest.mark.parametrize(
    "table",
    [
        {"spam": {"keep": -1, "drop": 2, "ask": 0.5}, "ham": {"ask": 0, "keep": 1, "drop": -9}},
        "true;keep;drop;ask\nham;1;-9;0\nspam;-1;2;0,5\n",
    ],
)
def test_payoff_with_actions_that_are_not_classes(table):
    key = key_for(WORDS, "payoff", payoff=table)
    assert scored(key, "id,y\n1,drop\n2,ASK\n").public == -8.5
    assert "labels ask, drop, keep" in rejected(key, WORDS)


def test_secondary_metrics_never_reject_a_file():
    key = key_for(BINARY, "roc_auc", secondary=("brier", "accuracy"))
    assert scored(key, "id,y\n1,.25\n2,.5\n").secondary_public == {
        "brier": 0.15625,
        "accuracy": 0.5,
    }
    verdict = scored(key, "id,y\n1,-3\n2,4\n")
    assert (verdict.public, verdict.secondary_public) == (1, {"brier": None, "accuracy": None})


def test_a_custom_metric_has_its_ids_checked_and_nothing_else():
    key = key_for("id,y\n1,any text\n2,\n", "custom", anything=1)
    table = align(key, b"mask,ID\n[b],2.0\n[a],1\n")
    assert [table.text(name).to_pylist() for name in ("id", "mask")] == [["1", "2"], ["[a]", "[b]"]]
    assert table.line(0) == 3
    assert "no row: 2" in refusal(align, key, b"id,y\n1,a\n")


def test_training_key():
    key = key_for(THREE, "accuracy")
    training = training_key(key, b"x,Y,id\n0,c,7\n0,b,8\n0,,9\n")
    assert training.classes == key.classes
    assert scored(training, "id,y\n7,c\n8,a\n9,a\n").public == 0.5
    assert "scored: id" in refusal(training_key, key, b"x,y\n0,a\n")


def test_take():
    key = key_for("id,y,Weight\n5,1,1\n6,2,1\n7,3,3\n", "mae").take([2, 0])
    assert scored(key, "id,y\n5,1\n7,7\n").public == 3


def test_the_library_starts_without_the_heavy_ones():
    code = "import json, sys, scoring.cli; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert not {"django", "pandas", "scipy", "sklearn", "openpyxl"} & set(loaded)
