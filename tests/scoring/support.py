import gzip
import io
import zipfile

import openpyxl
import pytest

from scoring.answer_key import ScoringConfig, prepare
from scoring.judge import judge
from scoring.messages import Refused


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def key_for(solution, metric="rmse", secondary=(), classes=(), id_column=None, **params):
    return prepare(as_bytes(solution), ScoringConfig(metric, params, secondary, id_column, classes))


def scored(key, content):
    verdict = judge(key, as_bytes(content))
    assert verdict.status == "scored", words(verdict.errors)
    return verdict


def rejected(key, content):
    verdict = judge(key, as_bytes(content))
    assert verdict.status == "rejected"
    assert verdict.public is verdict.private is verdict.predictions is None
    return words(verdict.errors)


def refusal(function, *arguments, **options):
    with pytest.raises(Refused) as caught:
        function(*arguments, **options)
    return str(caught.value)


def words(messages):
    return " ".join(map(str, messages))


def zipped(files):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return sink.getvalue()


def gzipped(content):
    return gzip.compress(as_bytes(content), 1, mtime=0)


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    sink = io.BytesIO()
    book.save(sink)
    return sink.getvalue()
