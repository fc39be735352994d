"""A file that has no single right reading is refused with its cause."""

import random

import pandas as pd
import pytest

from scoring.judge import judge
from scoring.messages import Message
from tests.scoring.support import gzipped, key_for, rejected, scored, workbook, zipped
from tests.scoring.test_forms import SILENT, SOLUTION

BINARY = "id,y\n11,0\n12,1\n13,1\n"
THREE = "id,y\n11,a\n12,b\n13,c\n"


def column(*values, separator=","):
    rows = (f"{n}{separator}{value}\n" for n, value in enumerate(values, 11))
    return f"id{separator}y\n" + "".join(rows)


def ids(*values):
    return "id,y\n" + "".join(f"{value},1\n" for value in values)


CASES = {
    "missing id": ("rmse", ids(11, 13), ["no row: 12 (1 of 3)", "dropna", "na.omit"]),
    "unknown id": ("rmse", ids(11, 12, 13, 99), ["test set: 99 (1 in all; lines 5)"]),
    "repeated id": ("rmse", ids(11, 12, 13, 12), ["one row: 12 (2 rows in all; lines 3, 5)"]),
    "empty id": ("rmse", ids(11, "", 13), ["no id (1 in all; lines 3)"]),
    "fractional id": ("rmse", ids(11, 12.4, 13), ["test set: 12.4"]),
    "shifted up": ("rmse", ids(12, 13, 14), ["shifted by one"]),
    "shifted down": ("rmse", ids(12, 11, 10), ["shifted by one"]),
    "row numbers": ("rmse", ids(0, 1, 2), ["row numbers"]),
    "only an index": ("rmse", '"","x"\n"1",5\n"2",6\n"3",7\n', ["row numbers"]),
    "other rows": ("rmse", ids(5, 50, 500), ["None of the ids"]),
    "no ids": ("rmse", "y\n0\n1\n1\n", ["no column “id”", "df.insert"]),
    "only ids": ("rmse", ",id\n2,11\n0,12\n1,13\n", ["should be under y"]),
    "two id columns": ("rmse", "a,b,y\n11,12,1\n12,11,1\n13,13,1\n", ["could hold the ids"]),
    "two candidates": ("rmse", "id,p,q\n11,1,2\n12,1,2\n13,1,2\n", ["under y", "id, p, q"]),
    "two of a name": ("rmse", "id,y,y\n11,1,2\n12,1,2\n13,1,2\n", ["called “y”"]),
    "appended twice": ("rmse", ids(11, 12, 13) * 2, ["more than one row"]),
    "gaps": ("rmse", column("", "NA", "nan"), ["NaN (3 in all; lines 2, 3, 4)", "fillna", "is.na"]),
    "short row": ("rmse", "id,y\n11,1\n12\n13,1\n", ["NaN (1 in all; lines 3)"]),
    "infinite": ("rmse", column(1, "inf", "-Inf"), ["infinite", "lines 3, 4"]),
    "overflow": ("rmse", column(1, "1e200", "1e999"), ["too large", "lines 3, 4"]),
    "arrays": ("rmse", column("[0.3]", "np.float64(1)", 1), ["[0.3], np.float64(1)", "ravel"]),
    "tensors": ("accuracy", column("tensor(1)", 1, 0), ["tensor(1)", "tolist"]),
    "words": ("rmse", column("45%", "$3", "#DIV/0!"), ["not numbers: 45%, $3, #DIV/0!"]),
    "bare decimal commas": ("rmse", column("0,5", "1,25", 2), ["decimal comma", "lines 2, 3"]),
    "all bare decimal commas": ("rmse", column("0,5", "1,25", "2,5"), ["decimal comma"]),
    "headerless decimal commas": ("rmse", "11,0,5\n12,1,25\n13,2,5\n", ["should be under y"]),
    "comma or thousands": ("rmse", column('"1,234"', 950, 1), ["thousands: 1,234"]),
    "point or thousands": (
        "rmse",
        column("1.234", "98.500", "2.750", separator=";"),
        ["not clear"],
    ),
    "tabs and thousands": ("rmse", column("1.234", 950, 1, separator="\t"), ["not clear"]),
    "English thousands": ("rmse", column("1,200", 950, 1, separator=";"), ["not clear"]),
    "both marks": ("rmse", column("0,5", "0.5", "0,25", separator=";"), ["not clear", "lines 3"]),
    "Excel's regrouping": ("rmse", column("0.5", "1.234.567", 1, separator=";"), ["1.234.567"]),
    "Excel's regrouping in xlsx": (
        "rmse",
        workbook([["id", "y"], [11, "0.5"], [12, 1234567], [13, "0.25"]]),
        ["stored as text", "line 3"],
    ),
    "probabilities": ("accuracy", column(0.2, 1, 0.9), ["probabilities", "0.2, 0.9", "ifelse"]),
    "unknown label": ("accuracy", column("yes", 1, 0), ["labels 0, 1. Found: yes"]),
    "factor codes": ("accuracy", column(1, 2, 2), ["Found: 2 (2 in all", "as.character"]),
    "missing label": ("accuracy", column(1, "NA", 0), ["NaN (1 in all; lines 3)"]),
    "out of range": ("log_loss", column(-0.1, 0.5, 1.2), ["-0.1, 1.2", "between 0 and 1"]),
    "labels for probabilities": ("roc_auc", column("TRUE", "FALSE", "TRUE"), ["needs probab"]),
    "logarithm": ("rmsle", column(-1, -0.5, 1), ["range: -1 (1 in all", "above -1"]),
    "division": ("relative_error", column(0, 1, 1), ["cannot be zero"]),
    "printed list": ("map_at_k", column('"[0, 1]"', "1 0", 1), ["brackets", "paste"]),
    "empty list": ("map_at_k", column("", "1 0", 1), ["empty"]),
    "fractional clusters": ("ari", column(0.3, 1, 1), ["fit_predict"]),
    "open quote": ("rmse", column(1, '"1', 1), ["line 3 is never closed"]),
    "empty": ("rmse", "", ["is empty"]),
    "blank": ("rmse", "\ufeff \n\r\n", ["is empty"]),
    "header only": ("rmse", "id,y\n", ["no rows", "3 ids"]),
    "notebook": ("rmse", '{\n "cells": []}', ["notebook"]),
    "zipped notebook": ("rmse", zipped({"a.ipynb": '{"cells": []}'}), ["notebook"]),
    "PDF": ("rmse", b"%PDF-1.7\n\xe2\xe3", ["PDF"]),
    "web page": ("rmse", "<!DOCTYPE html>", ["web page"]),
    "old Excel": ("rmse", b"\xd0\xcf\x11\xe0\xa1\xb1", [".xlsx"]),
    "pickle": ("rmse", b"\x80\x04\x95", ["saved Python or R object"]),
    "bytes": ("rmse", bytes(range(256)), ["not a table"]),
    "two files": ("rmse", zipped({"a.csv": BINARY, "b.csv": BINARY}), ["a.csv, b.csv"]),
    "cut gzip": ("rmse", gzipped(BINARY)[:-9], ["damaged"]),
    "two sheets": ("rmse", workbook(*[[["id", "y"], [11, 1]]] * 2), ["several sheets"]),
    "Parquet lists": ("rmse", pd.DataFrame({"id": [11], "y": [[0.3]]}).to_parquet(), ["ravel"]),
}


@pytest.mark.parametrize("case", CASES)
def test_refused_with_the_cause(case):
    metric, content, phrases = CASES[case]
    errors = rejected(key_for(BINARY, metric), content)
    for phrase in phrases:
        assert phrase in errors


def test_every_cause_at_once():
    errors = rejected(key_for(BINARY, "log_loss"), "id,y\n11,\n11,7\n99,[0.3]\n13,inf\n")
    for phrase in ("no row: 12", "set: 99", "one row: 11", "empty", "range", "arrays", "infinite"):
        assert phrase in errors


def test_lines_count_titles_blank_lines_and_tall_cells():
    content = 'Title\n\nid,y,note\n11,1,"a\nb"\n\n12,x,\n13,1,\n'
    assert "lines 7" in rejected(key_for(BINARY), content)


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        (column("a", "b", "c"), "lacks a, b, c"),
        ("id,a,b,d\n11,1,0,0\n12,1,0,0\n13,1,0,0\n", "lacks c (1 of 3)"),
        ("id,0,1,2\n11,1,0,0\n12,1,0,0\n13,1,0,0\n", "columns=model.classes_"),
        ("11,1,0,0\n12,1,0,0\n13,1,0,0\n", "lacks a, b, c"),
        ("id,a,b,c\n11,1,1,1\n12,1,0,0\n13,1,0,0\n", "lines 2; the first adds up to 3"),
    ],
)
def test_class_columns(content, phrase):
    assert phrase in rejected(key_for(THREE, "log_loss"), content)


def test_columns_counted_from_zero_are_not_classes_counted_from_one():
    key = key_for("id,y\n1,1\n2,2\n3,3\n", "roc_auc")
    assert "lacks 3" in rejected(key, "id,0,1,2\n1,1,0,0\n2,0,1,0\n3,0,0,1\n")


def test_rounded_probabilities_pass_but_inflated_ones_do_not():
    key = key_for("id,y\n" + "".join(f"{n},{'abc'[n % 3]}\n" for n in range(99)), "log_loss")
    rows = "id,a,b,c\n" + "".join(f"{n},P,P,P\n" for n in range(99))
    assert scored(key, rows.replace("P", "0.333")).public == pytest.approx(1.0996, abs=1e-4)
    assert "add up to 1" in rejected(key, rows.replace("P", "0.3337"))


def test_the_other_class_is_not_taken_for_the_positive_one():
    key = key_for("id,y\n1,ham\n2,spam\n", "roc_auc")
    assert "probability of “spam”" in rejected(key, "id,ham\n1,.9\n2,.1\n")


def test_encoded_labels_are_not_remapped():
    assert "inverse_transform" in rejected(key_for(THREE, "accuracy"), column(0, 1, 2))


def test_a_class_that_pandas_reads_as_missing():
    key = key_for("id,y\n11,NA\n12,EU\n", "accuracy")
    assert "keep_default_na" in rejected(key, column("", "EU"))


@pytest.mark.parametrize("written", ["1.23457E+18", "1.2345678901234568e+18"])
def test_rounded_ids(written):
    assert "look rounded" in rejected(key_for(ids(1234567890123456789, 5)), ids(written, 5))


def test_thousands_far_down_a_file_are_not_decimals():
    values = [950] * 100 + ["1.234"]
    errors = rejected(key_for(column(*[1] * 101)), column(*values, separator=";"))
    assert "1.234 (1 in all; lines 102)" in errors


@pytest.mark.parametrize("metric", ["rmse", "accuracy", "log_loss", "map_at_k", "nmi"])
def test_a_mangled_file_always_gets_a_verdict(metric):
    key, rng = key_for(SOLUTION, metric), random.Random(metric)
    for content in SILENT.values():
        for _ in range(4):
            data = bytearray(content.encode() if isinstance(content, str) else content)
            for _ in range(rng.randint(1, 3)):
                start = rng.randrange(len(data) + 1)
                data[start : start + rng.randrange(6)] = rng.choices(b'",;\t \r\n#.e1\xff', k=2)
            verdict = judge(key, bytes(data))
            assert (verdict.status == "rejected") == bool(verdict.errors)
            for message in verdict.errors + verdict.notices:
                assert str(Message.from_json(message.to_json())) == str(message)
