"""Predicting missing columns, against the textbook's formula in covariances."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bioclocks.stats import gaps
from bioclocks.stats.gaps import Gaps

OWNER = np.array([-1, 0, 0, 1, 2, 2, 2, 3, 4, 4])


def table(rows, seed):
    rng = np.random.default_rng(seed)
    mix = rng.normal(size=(10, 10)) + 2 * np.eye(10)
    mix /= np.linalg.norm(mix, axis=0)
    missing = rng.random((rows, 5)) < 0.3
    hidden = missing[:, OWNER] & (OWNER >= 0)
    return rng.normal(size=(rows, 10)) @ mix, mix.T @ mix, missing, hidden, rng.normal(size=(rows, 10))


def conditional(covariance, hidden):
    slopes = np.linalg.solve(covariance[np.ix_(~hidden, ~hidden)], covariance[np.ix_(~hidden, hidden)]).T
    return slopes, covariance[np.ix_(hidden, hidden)] - slopes @ covariance[np.ix_(~hidden, hidden)]


@pytest.mark.parametrize("compiled_from", [1, 10**9])
@pytest.mark.parametrize("seed", range(3))
def test_each_way_of_filling_gives_the_conditional_mean_and_variance(monkeypatch, compiled_from, seed):
    monkeypatch.setattr(gaps, "COMPILED_FROM", compiled_from)
    values, covariance, missing, hidden, weights = table(400, seed)
    x = np.where(hidden, 0, values)
    variance = Gaps(missing, OWNER).fill(x, np.linalg.inv(covariance), weights)
    for row, own in enumerate(hidden):
        slopes, left = conditional(covariance, own)
        assert_allclose(x[row, own], slopes @ values[row, ~own], atol=1e-8)
        assert variance[row] == pytest.approx(weights[row, own] @ left @ weights[row, own], abs=1e-8)
    assert (x[~hidden] == values[~hidden]).all()


def test_the_most_telling_marker_is_the_one_that_leaves_the_least_variance():
    _, covariance, missing, hidden, weights = table(100, 0)

    def left(row, measured):
        own = hidden[row] & (measured != OWNER)
        return weights[row, own] @ conditional(covariance, own)[1] @ weights[row, own]

    expected = [min(np.flatnonzero(missing[r]), key=lambda m: left(r, m), default=-1) for r in range(100)]
    assert list(Gaps(missing, OWNER).most_telling(np.linalg.inv(covariance), weights)) == expected


def test_moments_are_those_of_the_textbooks_rounds_row_by_row():
    values, _, missing, hidden, _ = table(400, 2)
    x, prior = np.where(hidden, 0, values), np.eye(10) / 400
    assert (hidden.sum(axis=1) > 5).any() and (missing == [0, 0, 1, 0, 0]).all(axis=1).sum() > 20
    moments = (x.T @ x + np.diag(hidden.sum(axis=0))) / 400 + prior
    for _ in range(gaps.ROUNDS):
        filled, total = x.copy(), np.zeros((10, 10))
        for row, own in enumerate(hidden):
            slopes, left = conditional(moments, own)
            filled[row, own] = slopes @ x[row, ~own]
            total[np.ix_(own, own)] += left
        moments = (filled.T @ filled + total) / 400 + prior
    assert_allclose(Gaps(missing, OWNER).moments(x), moments, atol=1e-10)


def test_moments_are_recovered_where_gaps_depend_on_what_is_seen():
    values, covariance, missing, _, _ = table(30_000, 1)
    missing &= (values[:, 0] > 0)[:, None]
    found = Gaps(missing, OWNER).moments(np.where(missing[:, OWNER] & (OWNER >= 0), 0, values))
    assert_allclose(found, covariance, atol=0.025)
