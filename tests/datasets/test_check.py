import gzip
import io
import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from scoring.answer_key import ScoringConfig, prepare
from scoring.datasets import Report, check_competition, files, preview
from tests.datasets.tables import Kaggle, csv, houses, iris, passengers, said, split
from tests.scoring.support import zipped


@pytest.fixture
def titanic(tmp_path):
    return Kaggle(tmp_path, passengers(), "Survived", "accuracy")


@pytest.fixture
def prices(tmp_path):
    return Kaggle(tmp_path, houses(), "price", "rmse")


@pytest.fixture(params=["titanic", "prices"])
def either(request):
    return request.getfixturevalue(request.param)


def blocked_files(report):
    return {finding.file for finding in report.findings if finding.level == "block"}


def test_ordinary_files_get_sizes_balance_and_no_finding(titanic):
    gender = titanic.answers.assign(Survived=(titanic.test.Sex == "female").astype(int))
    report = titanic.check({"gender_submission.csv": gender, "README.md": b"# Titanic\nPredict.\n"})
    counts = titanic.solution.groupby(["Survived", "Usage"]).size()
    assert said(report, "block") == []
    assert (report.n_train, report.n_public + report.n_private, report.n_ignored) == (600, 300, 0)
    assert [tuple(vars(row).values()) for row in report.balance] == [
        (str(c), (titanic.train.Survived == c).sum(), counts[c, "Public"], counts[c, "Private"])
        for c in (0, 1)
    ]
    assert f"With {report.n_private} rows" in str(report.resolution)
    assert Report.from_json(json.loads(json.dumps(report.to_json()))) == report


def test_a_strong_honest_feature_is_no_finding(prices):
    assert prices.check().findings == []


@pytest.mark.parametrize("n_train", [300, 450, 600])
def test_train_and_test_ids_may_both_start_at_zero(tmp_path, n_train):
    kaggle = Kaggle(tmp_path, houses(), "price", "rmse", n_train)
    for table in (kaggle.test, kaggle.solution, kaggle.sample):
        table["Id"] -= n_train
    assert kaggle.check().findings == []


def test_two_halves_sorted_alike_are_a_warning_about_ids_not_a_copy(tmp_path):
    table = pd.concat([iris()[::2], iris()[1::2]])
    table.insert(0, "id", np.tile(np.arange(75), 2))
    report = Kaggle(tmp_path, table, "species", "accuracy", 75).check()
    assert not report.blocked
    assert any("neighbouring ids" in text for text in said(report, "warn"))


def test_a_test_file_sorted_by_class_is_a_warning(titanic):
    titanic.test = titanic.labelled.sort_values("Survived").drop(columns="Survived")
    assert any("rows of “test.csv” have like" in text for text in said(titanic.check(), "warn"))


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc", "log_loss"])
def test_a_constant_sample_is_no_copy_of_a_rare_class(tmp_path, metric):
    table = houses(3000).assign(price=(np.arange(3000) % 150 == 0).astype(int))
    assert not Kaggle(tmp_path, table, "price", metric).check().blocked


def test_a_sample_of_random_guesses_is_no_copy_even_on_a_tiny_test(tmp_path):
    kaggle = Kaggle(tmp_path, passengers(606), "Survived", "accuracy")
    for seed in range(20):
        kaggle.sample["Survived"] = np.random.default_rng(seed).integers(2, size=6)
        assert not kaggle.check().blocked


def test_a_sample_that_kept_the_usage_column_is_not_the_solution(titanic):
    titanic.sample = titanic.solution.assign(Survived=0)
    assert not titanic.check().blocked


def test_few_discrete_features_repeat_by_chance_and_do_not_block(tmp_path):
    table = passengers()[["PassengerId", "Sex", "Pclass"]]
    table["Survived"] = ((table.Sex == "female") ^ (table.Pclass == 1)).astype(int)
    assert not Kaggle(tmp_path, table, "Survived", "accuracy").check().blocked


@pytest.mark.parametrize("method", ["random", "stratified"])
def test_our_own_split_passes(tmp_path, method):
    made = split(iris(), "species", method=method)[3]
    (tmp_path / "train.csv").write_bytes(made.train)
    (tmp_path / "test.csv").write_bytes(made.test)
    key = prepare(made.solution, ScoringConfig("accuracy"))
    report = check_competition(key, {path.name: path for path in tmp_path.iterdir()})
    assert (report.blocked, report.n_train) == (False, 105)
    assert any("The split is small" in text for text in said(report, "warn"))


def saved(method, table):
    buffer = io.BytesIO()
    getattr(table, method)(buffer, index=False)
    return buffer.getvalue()


def renamed(table):
    return table.set_axis([f"column {n}" for n in range(table.shape[1])], axis=1)


SPOILERS = {
    "the solution": lambda k: k.solution,
    "the answers, shuffled": lambda k: k.answers.sample(frac=1, random_state=0),
    "under other names": lambda k: renamed(k.answers.sample(frac=1, random_state=0)),
    "private answers only": lambda k: k.answers[k.solution.Usage == "Private"],
    "labels alone": lambda k: k.answers.iloc[:, 1:],
    "labels with no header": lambda k: csv(k.answers.iloc[:, 1:], header=False),
    "the whole table": lambda k: k.table,
    "the whole table with no ids": lambda k: k.table.iloc[:, 1:].sample(frac=1, random_state=0),
    "semicolons": lambda k: csv(k.answers, sep=";", decimal=","),
    "gzip": lambda k: gzip.compress(csv(k.answers)),
    "zip": lambda k: zipped({"a.png": b"\x89PNG", "deep/notes.txt": csv(k.answers)}),
    "zip in a zip": lambda k: zipped({"old.zip": zipped({"x.csv": csv(k.solution)})}),
    "workbook": lambda k: saved("to_excel", k.answers),
    "parquet": lambda k: saved("to_parquet", k.answers),
}


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_hidden_labels_in_a_data_file_block(either, spoiler):
    assert blocked_files(either.check({"extra.dat": SPOILERS[spoiler](either)})) == {"extra.dat"}


def test_the_solution_as_the_sample_blocks(either):
    assert blocked_files(either.check({"sample.csv": either.answers})) == {"sample.csv"}


def test_a_tiny_solution_published_by_mistake_blocks(tmp_path):
    kaggle = Kaggle(tmp_path, houses(604), "price", "rmse")
    kaggle.solution["Usage"] = ["Public", "Private"] * 2
    assert blocked_files(kaggle.check({"data.csv": kaggle.solution})) == {"data.csv"}


@pytest.mark.parametrize("name", [None, "extra"])
def test_the_target_left_in_the_test_file_blocks(either, name):
    target = either.answers.columns[1]
    either.test = either.labelled.rename(columns={target: name or target})
    (text,) = said(either.check(), "block")
    assert f"“{name or target}” of “test.csv” is a copy" in text


def test_a_recoded_class_blocks(titanic):
    titanic.test["alive"] = titanic.answers.Survived.map({0: "no", 1: "yes"})
    assert "“alive”" in said(titanic.check(), "block")[0]


def test_a_rescaled_target_in_the_test_file_is_named(prices):
    prices.test["log_price"] = np.log(prices.answers.price)
    assert "“log_price”" in said(prices.check(), "warn")[0]


def test_the_solution_as_a_column_for_each_class_blocks(tmp_path):
    table = iris().sample(frac=1, random_state=0).reset_index(drop=True).reset_index(names="id")
    kaggle = Kaggle(tmp_path, table, "species", "log_loss", 50)
    kaggle.sample = pd.get_dummies(kaggle.answers, prefix="", prefix_sep="", dtype=float)
    assert blocked_files(kaggle.check()) == {"sample.csv"}


def test_ignored_rows_may_have_public_labels(either):
    either.solution.loc[either.solution.index[:100], "Usage"] = "Ignored"
    report = either.check({"examples.csv": either.answers[:100]})
    assert (report.blocked, report.n_ignored) == (False, 100)


def test_a_few_test_rows_in_training_are_counted(prices):
    prices.train = pd.concat([prices.train, prices.labelled[:7].assign(Id=range(5000, 5007))])
    report = prices.check()
    assert not report.blocked
    assert said(report, "warn")[0].startswith("7 of the 300 test rows")


def test_all_test_rows_in_training_block(prices):
    prices.train = prices.table.assign(Id=range(5000, 5900))
    assert "300 of the 300 test rows" in said(prices.check(), "block")[0]


def test_test_images_filed_by_class_block(titanic):
    rows = list(titanic.answers.itertuples(index=False))
    flat = zipped({f"test/{row}.jpg": b"" for row, _ in rows})
    filed = zipped({f"test/{['lost', 'saved'][label]}/{row}.jpg": b"" for row, label in rows})
    assert not titanic.check({"test.csv": None, "images.zip": flat}).blocked
    assert blocked_files(titanic.check({"test.csv": None, "images.zip": filed})) == {"images.zip"}


def test_files_inside_one_zip_are_told_apart(prices):
    members = {"data/train.csv": csv(prices.train), "data/test.csv": csv(prices.test)}
    report = prices.check({"train.csv": None, "test.csv": None, "data.zip": zipped(members)})
    assert (report.n_train, report.findings) == (600, [])


def test_a_metric_that_is_undefined_on_the_private_rows_blocks(titanic):
    titanic.metric = "roc_auc"
    titanic.solution.loc[titanic.solution.Survived == 1, "Usage"] = "Public"
    assert "undefined on the private rows" in said(titanic.check(), "block")[0]


def test_solution_ids_that_the_test_file_lacks_are_named(prices):
    prices.test = prices.test[2:]
    assert (
        "2 ids of the solution are not in “test.csv” (600, 601)" in said(prices.check(), "warn")[0]
    )


@pytest.mark.parametrize(
    "data", [b"", b"PK\x03\x04cut", b"\x1f\x8bcut", b"PAR1", b"\0" * 99, b"a,b"]
)
def test_files_that_are_no_table_are_passed_over(prices, data):
    assert prices.check({"other": data}).findings == []


def test_a_large_file_is_sampled_from_end_to_end_in_bounded_memory(prices, monkeypatch):
    monkeypatch.setattr(files, "CHECK_BYTES", 200_000)
    head, rows = csv(houses(seed=1).assign(Id=-1)).split(b"\n", 1)
    path = prices.folder / "large"
    path.write_bytes(head + b"\n" + rows * 1000 + csv(prices.labelled, header=False))
    key = prepare(csv(prices.solution), ScoringConfig("rmse"))
    tracemalloc.start()
    report = check_competition(key, {"train.csv": path})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2
    assert report.blocked
    assert report.n_train == pytest.approx(900_300, rel=0.02)
    assert "only about 1% of it was checked" in said(report, "warn")[0]


def test_previews(tmp_path):
    def of(data):
        (tmp_path / "file").write_bytes(data)
        return preview(tmp_path / "file")

    table = of(gzip.compress(csv(iris())))
    assert (table.names[-1], table.rows[0][-1], table.n_rows) == ("species", "setosa", 150)
    assert of(zipped({"a.jpg": b"12", "b.jpg": b""})).rows == [["a.jpg", "2"], ["b.jpg", "0"]]
    assert of(b"Read this first.\nThen that.\n") is None
    assert of(b"\x89PNG\0") is None
