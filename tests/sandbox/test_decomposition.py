import numpy as np
import pytest

from scoring.sandbox.decomposition import decompose


@pytest.mark.parametrize("k", [3, 30])
def test_known_terms_are_recovered_however_few_the_fits(k):
    random = np.random.default_rng(0)
    truth = random.normal(size=50_000)
    fits = truth + 1 + random.normal(0, 3, (k, len(truth)))
    observed = truth + random.normal(0, 2, fits.shape)
    found = decompose(fits, observed, truth, noise=4.0)
    assert found.bias2 == pytest.approx(1, abs=0.1)
    assert found.variance == pytest.approx(9, rel=0.02)
    assert found.error == pytest.approx(14, rel=0.02)


def test_without_the_truth_bias_and_noise_are_one_term():
    found = decompose(np.array([[1.0, 4], [3, 4]]), np.array([0.0, 0]))
    assert (found.bias2, found.variance, found.noise, found.error) == (9.5, 1, None, 10.5)


def test_no_term_is_negative():
    found = decompose(np.array([[1.0], [-1.0]]), np.zeros(1))
    assert (found.bias2, found.variance) == (0, 1)
