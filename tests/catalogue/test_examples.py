import numpy as np
import pytest
from django.core.exceptions import ValidationError

from catalogue.examples import EXAMPLES
from catalogue.examples.base import LANGUAGES
from catalogue.selectors import advice_for
from catalogue.services import examples
from catalogue.services.examples import add_example
from competitions.models import Competition
from grading.selectors.schemes import scheme_json
from scoring import simulation
from scoring.ranking import loss
from tests.catalogue.support import baselines, frame, table


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    rng, make = np.random.default_rng(0), np.random.default_rng
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: make(rng if seed is None else seed)
    )


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_can_be_published_and_played(teaching, name):
    access = add_example(teaching, name, publish=True)
    competition, words = access.competition, EXAMPLES[name].words("en")
    found = baselines(competition)
    assert list(found) == list(words["baselines"].values())
    assert {(one.status, str(one.errors + one.notices)) for one in found.values()} == {
        ("scored", "[]")
    }
    weak, strong = (found[words["baselines"][key]] for key in ("weak", "strong"))
    higher = competition.solution.higher_is_better
    assert loss(strong.private_score + strong.public_score, higher) < loss(
        weak.private_score + weak.public_score, higher
    )
    assert competition.published
    assert "practice" in competition.description
    assert "suits practice" in advice_for(access).warnings[0]
    bars = [part["bar"] for part in scheme_json(access)["components"]]
    assert bars == [{"baseline": weak.name}, {"baseline": strong.name}]


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_every_language_has_every_word(example):
    assert LANGUAGES == ["en", "es"]
    english, spanish = map(example.words, LANGUAGES)
    assert english.keys() == spanish.keys()
    assert all(english[part] != spanish[part] for part in ("summary", "task", "public", "method"))
    for words in (english, spanish):
        assert words["baselines"].keys() == example.baselines.keys()
        assert all(name in words["method"] for name in words["baselines"].values())


def test_three_fits_shows_its_lesson(teaching):
    competition = add_example(teaching, "three_fits").competition
    train, line, cubic, dots = table(competition, "train.csv"), *baselines(competition).values()
    assert (len(train), competition.solution.n_rows) == (30, 1000)
    assert competition.irreducible_error == 500
    assert dots.train_score == 0 < cubic.train_score < line.train_score
    assert [one.complexity for one in (line, cubic, dots)] == [2, 4, 30]
    rows = table(competition, "test.csv").merge(frame(competition.solution))
    assert np.std(rows.y - 1000 * np.sqrt(np.minimum(rows.x, 10))) == pytest.approx(500, rel=0.08)


def test_the_hand_rule_is_the_baseline_for_houses(teaching):
    competition = add_example(teaching, "house_prices", language="es").competition
    rule = baselines(competition)["Regla manual"]
    rows = table(competition, "test.csv").merge(frame(rule))
    np.testing.assert_allclose(rows.price, (10000 + 500 * rows.quality) * rows.area, atol=0.5)
    assert (competition.title, competition.solution.metric) == ("Precios de casas", "mae")
    assert list(rule.secondary_public) == ["relative_error"]


@pytest.mark.parametrize("name", ["three_fits", "house_prices"])
def test_a_graded_copy_is_secret(teaching, student, api, browse, name):
    first, second = (add_example(teaching, name, graded=True, publish=True) for _ in range(2))
    competition, generator = first.competition, first.competition.generator
    assert generator["secret"]
    assert generator != second.competition.generator
    assert advice_for(first).warnings == []
    assert "sqrt" not in competition.description
    rows = table(competition, "train.csv")
    truth = simulation.from_json(generator)
    errors = (rows.iloc[:, -1] - truth.mean(rows)) / np.sqrt(truth.variance(rows))
    assert np.std(errors) == pytest.approx(1, abs=0.4)
    seen = api(student).get(f"/competitions/{competition.slug}").text
    seen += browse(student).get(f"/c/{competition.slug}/").text
    secrets = [str(value)[:7] for value in generator.values() if len(str(value)) > 14]
    assert len(secrets) > 5
    assert not any(secret in seen for secret in secrets)


def test_one_click_in_the_page(course, instructor, student, browse):
    client = browse(instructor)
    assert "Tres ajustes" in client.get("/courses/ml/new/", headers={"Accept-Language": "es"}).text
    reply = client.post(
        "/courses/ml/examples/", {"language": "en", "practice": "three_fits"}, follow=True
    )
    assert reply.redirect_chain == [("/c/three-fits-ml/", 302)]
    assert "Students could know the answers" in reply.text
    assert browse(student).get("/c/three-fits-ml/").status_code == 404
    reply = client.post("/courses/ml/examples/", {"language": "en", "graded": "iris"})
    assert "Only a simulated example" in reply.text


def test_the_api(course, instructor, api):
    client = api(instructor)
    assert [one["name"] for one in client.get("/examples").json()] == list(EXAMPLES)
    body = {"example": "three_fits", "graded": True, "slug": "t", "closes_at": "2190-03-01T12:00Z"}
    reply = client.post("/courses/ml/examples", json=body)
    assert reply.status_code == 201
    assert reply.json() == {
        "slug": "t",
        "title": "Three fits",
        "closes_at": "2190-03-01T12:00:00Z",
        "published": False,
        "warnings": [],
        "notes": [],
    }
    for field, wrong in (("slug", "t"), ("example", "mnist"), ("language", "../en")):
        reply = client.post("/courses/ml/examples", json=body | {field: wrong})
        assert (reply.status_code, reply.json()["detail"].split(":")[0]) == (400, field)


def test_a_failure_leaves_nothing_behind(teaching, monkeypatch):
    monkeypatch.setattr(examples, "POINTS", "many")
    with pytest.raises(ValidationError):
        add_example(teaching, "three_fits")
    assert not Competition.objects.exists()
