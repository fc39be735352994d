"""Examples whose truth is known, and which can be drawn afresh with a secret one."""

from functools import partial

import numpy as np

from catalogue.examples.base import Baseline, Example, Problem, Rows
from scoring.metrics.base import Array
from scoring.simulation import Generator, HousePrices, ThreeFits
from scoring.simulation.base import Inputs
from scoring.simulation.house_prices import hand_rule


def polynomial(degree: int, train: Rows, inputs: Inputs) -> Array:
    curve = np.polynomial.Polynomial.fit(train.inputs["x"], train.labels, degree)
    return np.round(curve(inputs["x"]), 2)


def joined_dots(train: Rows, inputs: Inputs) -> Array:
    order = np.argsort(train.inputs["x"])
    return np.round(np.interp(inputs["x"], train.inputs["x"][order], train.labels[order]), 2)


def log_linear(train: Rows, inputs: Inputs) -> Array:
    def terms(of: Inputs) -> Array:
        area = np.log(of["area"])
        return np.column_stack([np.ones(len(area)), area, of["quality"], of["age"], of["distance"]])

    coefficients = np.linalg.lstsq(terms(train.inputs), np.log(train.labels))[0]
    return np.asarray(np.round(np.exp(terms(inputs) @ coefficients)))


# The complexity is the number of fitted values.
FITS = {
    "weak": Baseline(partial(polynomial, 1), "2"),
    "strong": Baseline(partial(polynomial, 3), "4"),
    "overflexible": Baseline(joined_dots, str(ThreeFits.n_train)),
}


def draw(kind: type[Generator], rng: np.random.Generator, graded: bool) -> Problem:
    generator = kind.graded(rng) if graded else kind.published()
    train, test = (generator.draw(n, rng) for n in (generator.n_train, generator.n_test))
    return Problem(
        kind.target, Rows(train.inputs, train.labels), Rows(test.inputs, test.labels), generator
    )


def draw_three_fits(rng: np.random.Generator, graded: bool) -> Problem:
    """Now and then 30 rows favour the wrong fit. That would spoil the lesson and the grades."""
    while True:
        problem = draw(ThreeFits, rng, graded)
        inputs, labels = problem.test
        errors = {
            name: np.mean((fit.predict(problem.train, inputs) - labels) ** 2)
            for name, fit in FITS.items()
        }
        if 1.2 * errors.pop("strong") < min(errors.values()):
            return problem


EXAMPLES = (
    Example(
        name="three_fits",
        metric="rmse",
        decimals=2,
        draw=draw_three_fits,
        baselines=FITS,
        simulated=True,
    ),
    Example(
        name="house_prices",
        metric="mae",
        secondary=("relative_error",),
        decimals=2,
        draw=partial(draw, HousePrices),
        baselines={
            "weak": Baseline(lambda train, inputs: np.round(hand_rule(inputs))),
            "strong": Baseline(log_linear),
        },
        simulated=True,
    ),
)
