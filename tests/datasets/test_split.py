import numpy as np
import pandas as pd
import pytest
from scipy.stats import kruskal

from scoring.answer_key import ScoringConfig, prepare
from scoring.datasets import SplitPlan, add_usage, describe, split_table, suggest
from scoring.messages import Refused
from scoring.tables import read_table
from tests.datasets.tables import csv, frame, houses, iris, passengers, split

METHODS = [
    {"method": "random"},
    {"method": "stratified"},
    {"method": "group", "column": "clinic"},
    {"method": "time", "column": "day"},
]


def visits(n=600):
    rng = np.random.default_rng(3)
    return pd.DataFrame(
        {
            "clinic": rng.integers(40, size=n),
            "day": (pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(200, size=n), "D")),
            "dose": rng.normal(size=n),
            "result": np.sort(rng.choice(["a", "b", "c"], n, p=[0.6, 0.3, 0.1])),
        }
    )


@pytest.mark.parametrize("plan", METHODS)
def test_every_row_lands_once_with_its_own_label(plan):
    table = visits()
    train, test, solution, _ = split(table, "result", **plan)
    assert "result" not in test
    rejoined = pd.concat([train, test.merge(solution, on="id")]).sort_values("dose")
    assert rejoined.id.is_unique
    assert list(rejoined.result) == list(table.sort_values("dose").result)
    assert len(test) == pytest.approx(180, abs=20)
    assert (solution.Usage == "Public").sum() == pytest.approx(90, abs=20)


@pytest.mark.parametrize("plan", METHODS)
def test_the_seed_decides_the_split(plan):
    first, again, other = (split(visits(), "result", seed, **plan)[3] for seed in (1, 1, 2))
    assert first == again
    assert first.solution != other.solution


@pytest.mark.parametrize("plan", METHODS)
def test_ids_and_order_tell_nothing_of_a_table_sorted_by_class(plan):
    chances = []
    for seed in range(10):
        _, test, solution, _ = split(visits(), "result", seed, **plan)
        rows = test.reset_index().merge(solution, on="id")
        for telling in ("index", "id"):
            for hidden in ("result", "Usage"):
                chances.append(kruskal(*(part[telling] for _, part in rows.groupby(hidden))).pvalue)
    assert min(chances) > 1e-4
    assert 0.3 < np.mean(chances) < 0.7


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Id", np.arange(1, 151)),
        ("", np.arange(150)),
        ("muestra", np.arange(1001, 1151)),
        ("specimen", [f"S{n}" for n in range(150)]),
        ("image", [f"img_{n:04}.jpg" for n in range(150)]),
    ],
)
def test_a_column_that_numbers_sorted_rows_is_not_published(name, values):
    table = iris()
    table.insert(0, name, values)
    _, test, _, made = split(table, "species")
    assert list(test) == ["id", "sepal_l", "sepal_w", "petal_l", "petal_w"]
    assert "new ids replace them" in str(made.notices[0])


def test_groups_numbered_in_the_order_of_the_target_are_renumbered():
    table = iris().assign(plant=np.arange(150) // 3)
    train, test, solution, _ = split(table, "species", method="group", column="plant")
    rows = pd.concat([train, test.merge(solution, on="id")]).drop_duplicates("plant")
    assert len(rows) == 50
    assert kruskal(*(part.plant for _, part in rows.groupby("species"))).pvalue > 0.001


def test_a_real_feature_by_which_the_table_is_sorted_is_kept():
    table = houses().drop(columns="Id").sort_values("area")
    assert list(split(table, "price")[1]) == ["id", "area", "rooms"]


def test_stratified_keeps_each_share_in_each_part():
    train, _, solution, _ = split(iris(), "species", method="stratified", test_share=0.4)
    assert set(train.species.value_counts()) == {30}
    assert set(solution.groupby(["Usage", "species"]).size()) == {10}


def test_a_group_stays_in_one_part_and_reaches_the_key():
    train, test, solution, made = split(visits(), "result", method="group", column="clinic")
    rows = test.merge(solution, on="id")
    assert not set(train.clinic) & set(test.clinic)
    assert rows.groupby("clinic").Usage.nunique().max() == 1
    key = prepare(made.solution, ScoringConfig("accuracy"))
    assert len(set(key.groups)) == rows.clinic.nunique()


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y %H:%M"])
def test_by_time_tests_on_the_latest_days_however_they_are_written(style):
    table = visits()
    table["day"] = table.day.dt.strftime(style)
    train, test, _, _ = split(table, "result", method="time", column="day")
    assert (
        pd.to_datetime(train.day, format=style).max() < pd.to_datetime(test.day, format=style).min()
    )


def test_dates_whose_order_is_ambiguous_are_refused():
    table = visits(144).assign(day=[f"{d}/{m}/2024" for d in range(1, 13) for m in range(1, 13)])
    with pytest.raises(Refused, match="day first or month first"):
        split(table, "result", method="time", column="day")


def test_a_spanish_spreadsheet_gives_the_clean_files_competition():
    table, plan = houses(), SplitPlan("price", 4)
    clean, spanish = (
        split_table(read_table(data), plan)
        for data in (csv(table), csv(table, sep=";", decimal=","))
    )
    for part in ("train", "test", "solution"):
        assert frame(getattr(spanish, part)).equals(frame(getattr(clean, part)))


def test_unlabelled_rows_are_left_out_and_named():
    table = iris()
    table.loc[[3, 7], "species"] = None
    train, test, _, made = split(table, "species")
    assert len(train) + len(test) == 148
    assert "2 (lines 5, 9)" in str(made.notices[0])


def test_a_row_of_totals_is_left_out():
    table = houses()
    table.loc[900] = table.sum()
    train, test, _, made = split(table, "price")
    assert len(train) + len(test) == 900
    assert "Line 902 holds the total" in str(made.notices[0])


def test_cells_that_are_no_plain_numbers_are_named():
    table = houses().astype({"area": str})
    table.loc[4, "area"] = "#DIV/0!"
    assert "(“#DIV/0!”; lines 6)" in str(split(table, "price")[3].notices[0])
    with pytest.raises(Refused, match="no units or thousands"):
        split(table.assign(price=[f"{price:,.0f}" for price in table.price]), "price")


def test_two_spellings_of_a_class_are_named():
    table = iris()
    table.loc[:20, "species"] = "Setosa"
    assert "count as different: Setosa, setosa" in str(split(table, "species")[3].notices[0])


@pytest.mark.parametrize("name", ["Weight", "group", "Usage"])
def test_a_target_named_like_a_solution_column_is_still_the_target(name):
    made = split(houses().rename(columns={"price": name}), name)[3]
    key = prepare(made.solution, ScoringConfig("rmse"))
    assert (list(key.target_columns), key.weights, key.groups) == ([f"{name}_target"], None, None)


@pytest.mark.parametrize(
    ("table", "target", "plan", "cause"),
    [
        (iris(), "colour", {}, "no column “colour”"),
        (iris()[:50], "species", {}, "nothing to predict"),
        (iris()[45:54], "species", {}, "at least 10"),
        (iris(), "species", {"test_share": 1.0}, "less than 100%"),
        (iris(), "species", {"test_share": 0.001}, "each part needs some"),
        (iris(), "species", {"method": "group"}, "needs a column"),
        (iris().assign(g=1), "species", {"method": "group", "column": "g"}, "at least 3"),
        (iris().assign(d="soon"), "species", {"method": "time", "column": "d"}, "not dates"),
        (iris()[["species"]], "species", {}, "no column to predict from"),
    ],
)
def test_a_split_that_cannot_be_made_names_its_cause(table, target, plan, cause):
    with pytest.raises(Refused, match=cause):
        split(table, target, **plan)


def test_usage_is_drawn_without_reading_the_labels():
    solution = passengers()[["PassengerId", "Survived"]]
    first, flipped = (
        frame(add_usage(csv(table), 5, 0.3))
        for table in (solution, solution.assign(Survived=1 - solution.Survived))
    )
    assert first.Usage.equals(flipped.Usage)
    assert first.Usage.value_counts().to_dict() == {"Private": 630, "Public": 270}
    assert first.Survived.equals(solution.Survived)
    assert add_usage(csv(first), 6) == csv(first)


def test_a_corrected_solution_keeps_its_split():
    def usage(table, seed=5):
        return frame(add_usage(csv(table), seed)).set_index("Id").Usage.sort_index()

    solution = houses()[["Id", "price"]]
    assert usage(solution.sort_values("price")).equals(usage(solution))
    assert (usage(solution[1:]) != usage(solution)[1:]).sum() <= 1
    assert (usage(solution, 6) != usage(solution)).mean() > 0.4


def test_drawn_usage_keeps_groups_whole_and_an_unnamed_id_readable():
    solution = houses()[["price"]].assign(Group=np.arange(900) // 10).to_csv().encode()
    key = prepare(add_usage(solution, 1), ScoringConfig("rmse", id_column="id"))
    assert key.public.sum() == 450
    assert not set(key.groups[key.public]) & set(key.groups[key.private])


@pytest.mark.parametrize(
    ("table", "target", "metric"),
    [
        (iris(), "species", "accuracy"),
        (houses(), "price", "rmse"),
        (passengers(), "Survived", "accuracy"),
        (visits().assign(result=np.arange(600) % 20 == 0), "result", "f1_macro"),
    ],
)
def test_the_target_and_a_metric_are_suggested(table, target, metric):
    read = read_table(csv(table))
    assert describe(read).target == target
    assert suggest(read, target).metric == metric


def test_a_correction_keeps_ignored_rows_and_a_new_row_joins_its_group():
    old = b"id,y,Group,Usage\n1,1,a,Public\n2,2,b,Private\n3,3,c,Ignored\n"
    new = b"id,y,Group\n5,1,a\n4,1,b\n3,3,c\n2,2,b\n1,1,a\n"
    for seed in range(5):
        split = add_usage(new, seed, earlier=prepare(old, ScoringConfig("mae")))
        usage = read_table(split).text("Usage").to_pylist()
        assert usage == ["Public", "Private", "Ignored", "Private", "Public"]
