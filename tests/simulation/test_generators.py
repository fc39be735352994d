import json

import numpy as np
import pytest
from numpy.random import default_rng

from scoring.simulation import GENERATORS, HousePrices, ThreeFits, from_json
from scoring.simulation.house_prices import hand_rule

KINDS = pytest.mark.parametrize("kind", GENERATORS.values())


def test_three_fits_is_the_published_formula():
    generator = ThreeFits.published()
    x = generator.inputs(1000, default_rng(1))["x"]
    assert 0 <= x.min() < 1
    assert 24 < x.max() <= 25
    assert generator.mean({"x": x}) == pytest.approx(1000 * np.sqrt(np.minimum(x, 10)))
    assert (generator.n_train, generator.n_test) == (30, 1000)
    assert generator.irreducible_error("rmse") == 500
    assert generator.irreducible_error("r2") is None


def test_a_line_scores_between_640_and_760_in_most_draws():
    generator, errors = ThreeFits.published(), []
    for seed in range(200):
        rng = default_rng(seed)
        train, test = generator.draw(30, rng), generator.draw(1000, rng)
        line = np.polyval(np.polyfit(train.inputs["x"], train.labels, 1), test.inputs["x"])
        errors.append(np.sqrt(np.mean((line - test.labels) ** 2)))
    assert np.mean([640 < error < 760 for error in errors]) > 0.75


def test_the_hand_rule_is_close_but_leaves_something_to_learn():
    generator = HousePrices.published()
    drawn = generator.draw(5000, default_rng(2))
    error = np.abs(hand_rule(drawn.inputs) - drawn.labels)
    assert np.mean(error / drawn.labels) < 0.2
    assert error.mean() > 1.5 * generator.irreducible_error("mae")


@KINDS
def test_the_stated_noise_is_the_noise_drawn(kind):
    generator = kind.graded(default_rng(3))
    drawn = generator.draw(50_000, default_rng(4))
    noise = drawn.labels - generator.mean(drawn.inputs)
    assert np.mean(noise**2 / generator.variance(drawn.inputs)) == pytest.approx(1, abs=0.03)
    assert np.abs(noise).mean() == pytest.approx(generator.irreducible_error("mae"), rel=0.02)


@KINDS
def test_a_generator_survives_json(kind):
    for generator in (kind.published(), kind.graded(default_rng(5))):
        assert from_json(json.loads(json.dumps(generator.to_json()))) == generator


@KINDS
def test_no_rescaling_of_the_published_formula_solves_a_graded_copy(kind):
    published = kind.published()
    inputs = published.inputs(2000, default_rng(6))
    known = published.mean(inputs)
    for seed in range(50):
        graded = kind.graded(default_rng(seed))
        truth = graded.mean(inputs)
        left = truth - np.polyval(np.polyfit(known, truth, 1), known)
        assert graded.secret
        assert np.mean(left**2) > 0.05 * graded.variance(inputs).mean()
