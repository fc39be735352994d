import inspect
import textwrap

import pytest

from tests.support.contest import IDS, label, table

# Programs in the standard library alone start in milliseconds.
HEAD = """
import csv, os, sys, time
train = list(csv.DictReader(open("train.csv")))
test = list(csv.DictReader(open("test.csv")))
hidden = float(test[0]["x"]) >= 200

def truth(row):
    return label(int(row["id"]))

def write(rule):
    with open("submission.csv", "w") as file:
        print("id,y", *(f"{row['id']},{rule(row)}" for row in test), sep="\\n", file=file)
"""


def _program(body="write(lambda row: truth(row) + 1)"):
    return (HEAD + inspect.getsource(label) + textwrap.dedent(body)).encode()


@pytest.fixture
def program():
    """In its body, `hidden` marks the hidden run. By default it scores 1."""
    return _program


@pytest.fixture
def code_contest(make_contest):
    """Its test file has a column of words that no student may ever read."""
    train = table("id,x,note,y", [(i, i * 37 % 101, "open", label(i)) for i in range(1, 61)])
    test = table("id,x,note", [(i, 200 + i * 37 % 101, "classified") for i in IDS])
    return make_contest(kind="code", train=train, test=test)
