"""The fast routines against slow definitions and against libraries, on many small samples."""

from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.special import expit
from sklearn.metrics import roc_auc_score, roc_curve
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.metrics import cumulative_dynamic_auc
from sksurv.util import Surv
from statsmodels.api import Logit
from statsmodels.duration.hazard_regression import PHReg

from bioclocks.cohort.endpoints import Outcome
from bioclocks.evaluation.horizon import Horizon
from bioclocks.stats.arrays import counts_below, quantile
from bioclocks.stats.concordance import concordance
from bioclocks.stats.cox import fit_cox
from bioclocks.stats.estimates import Estimate, pool
from bioclocks.stats.gompertz import Block, Likelihood, cumulative_hazard
from bioclocks.stats.lasso import largest_lambda, lasso_path
from bioclocks.stats.logistic import fit_logistic
from bioclocks.stats.newton import FitError
from bioclocks.stats.risk_sets import RiskSets
from bioclocks.stats.roc import auc, youden_cutoff
from bioclocks.stats.splines import natural_basis
from bioclocks.stats.threads import one_ahead, two_at_a_time

seeds = st.integers(0, 2**31)


def sample(seed, rows=120, columns=3):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns))
    death, closing = rng.exponential(8 * np.exp(-0.7 * x[:, 0] + 0.4 * x[:, 1])), rng.uniform(1, 15, rows)
    return np.ceil(np.minimum(death, closing)), death <= closing, x


@pytest.mark.parametrize("rows", [300, 120_000])
def test_logistic_fit_equals_statsmodels_with_and_without_a_pilot(rows):
    rng = np.random.default_rng(rows)
    design = np.column_stack([np.ones(rows), rng.normal(size=(rows, 4))])
    outcome = rng.random(rows) < expit(design @ [-1, 1, 0.5, 0, -2])
    fit, expected = fit_logistic(design, outcome), Logit(outcome, design).fit(disp=False)
    assert_allclose(fit.values, expected.params, atol=1e-9)
    assert_allclose(fit.se, expected.bse, rtol=1e-5)


@pytest.mark.parametrize(
    ("column", "message"), [(np.linspace(-2, 2, 50), "separates"), (np.zeros(50), "constant")]
)
def test_a_fit_with_no_maximum_says_why(column, message):
    with pytest.raises(FitError, match=message):
        fit_logistic(np.column_stack([np.ones(50), column]), np.arange(50) >= 25)


@given(seeds, st.booleans())
def test_cox_equals_statsmodels(seed, efron):
    time, event, x = sample(seed)
    strata = np.arange(len(time)) % 2
    fit = fit_cox(RiskSets(time, event, strata=strata, efron=efron), x)
    expected = PHReg(time, x, event, strata=strata, ties="efron" if efron else "breslow").fit()
    assert_allclose(np.r_[fit.values, fit.se], np.r_[expected.params, expected.bse], atol=1e-6)


@given(seeds)
def test_cutting_follow_up_in_two_changes_no_cox_fit(seed):
    time, event, x = sample(seed)
    cut = time * np.random.default_rng(seed).uniform(0.1, 0.9, len(time))
    halves = RiskSets(np.r_[cut, time], np.r_[event & False, event], entry=np.r_[0 * cut, cut])
    assert_allclose(fit_cox(halves, np.r_[x, x]).values, fit_cox(RiskSets(time, event), x).values, atol=1e-8)


@given(seeds)
def test_concordance_is_the_share_of_ordered_pairs(seed):
    time, event, x = sample(seed)
    score = x[:, 0].round(1)
    earlier = event[:, None] & ((time[:, None] < time) | ((time[:, None] == time) & ~event))
    agreement = (score[:, None] > score) + 0.5 * (score[:, None] == score)
    assert_allclose(concordance(time, event, [score]).values, agreement[earlier].mean())


@given(seeds)
def test_auc_and_youden_follow_their_definitions(seed):
    _, case, x = sample(seed)
    score = x[:, 0].round(1)
    assert_allclose(auc(case, [score]).values, roc_auc_score(case, score))
    levels = np.unique(score)
    cutoffs = (levels[1:] + levels[:-1]) / 2
    j = [(score[case] > c).sum() * (~case).sum() - (score[~case] > c).sum() * case.sum() for c in cutoffs]
    assert_allclose(youden_cutoff(score, case), cutoffs[np.argmax(j)])


@given(seeds, st.integers(0, 3))
def test_youden_among_many_cases_equals_scikit_learns(seed, decimals):
    _, case, x = sample(seed, 3000)
    score = x[:, 0].round(decimals)
    false_positive, true_positive, lowest = roc_curve(case, score, drop_intermediate=False)
    j = (true_positive - false_positive).round(12)
    assert score[score > youden_cutoff(score, case)].min() == lowest[j == j.max()].min()


@given(seeds)
def test_ipcw_auc_equals_scikit_survivals(seed):
    time, event, x = sample(seed)
    people, at = Outcome(time, event, event & False), Horizon(5.5, 5.5)
    case, control = at.status(people)
    found = auc(case[case | control], [x[case | control, 0]], at.censoring_weights(people)[case])
    outcome = Surv.from_arrays(event & (time < 6), time)
    assert_allclose(found.values, cumulative_dynamic_auc(outcome, outcome, x[:, 0], 5.5)[0])


@given(st.floats(-0.3, 0.3), st.floats(0.01, 30))
def test_gompertz_cumulative_hazard_is_the_integral_even_near_shape_zero(shape, time):
    expected = quad(lambda t: np.exp(shape * t - 3), 0, time)[0]
    assert_allclose(cumulative_hazard(np.array([-3.0]), shape, time), expected, rtol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_gompertz_finds_the_same_top_in_blocks_and_with_stale_information(seed):
    time, event, x = sample(seed, 900)
    blocks = [Block(time[rows], event[rows], x[rows], 0.0) for rows in np.array_split(np.arange(900), 4)]
    whole = Likelihood(lambda: [Block(time, event, x, 0.0)]).fit(np.ones(3))
    stale = Likelihood(lambda: blocks).fit(np.ones(3), drift=0.3)
    assert_allclose(stale.values, whole.values, atol=1e-7)
    assert_allclose(Likelihood(lambda: blocks).fit(np.ones(3)).covariance, whole.covariance, rtol=1e-6)


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5])
def test_elastic_net_path_equals_coxnet(l1_ratio):
    time, event, x = sample(1, 600, 25)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    lambdas = largest_lambda(time, event, x, l1_ratio) * np.geomspace(1.0001, 0.05, 12)
    coxnet = CoxnetSurvivalAnalysis(alphas=lambdas, l1_ratio=l1_ratio, tol=1e-12)
    path = lasso_path(time, event, x, lambdas, l1_ratio)
    assert not path[0].any()
    assert_allclose(path, coxnet.fit(x, Surv.from_arrays(event, time)).coef_.T, atol=1e-4)


def test_a_repeated_or_constant_column_changes_no_prediction_of_the_lasso():
    time, event, x = sample(2, 600, 6)
    lambdas = largest_lambda(time, event, x) * np.geomspace(1.0001, 0.02, 12)
    padded = np.column_stack([x, x[:, 0], np.ones(len(x))])
    found, expected = (lasso_path(time, event, own, lambdas) @ own.T for own in (padded, x))
    assert_allclose(found, expected, atol=1e-3)


def test_natural_splines_are_straight_beyond_their_knots_and_bend_within():
    basis = natural_basis(np.array([0.0, 1, 3, 4]), np.arange(-3.0, 8))
    bends = np.abs(np.diff(basis, 2, axis=0)).max(axis=1)
    assert_allclose(bends[[0, 1, -2, -1]], 0, atol=1e-12)
    assert bends[3:6].min() > 1e-3


def test_rubins_rules_on_a_case_worked_on_paper():
    # Within 4, between 1, so the total is 4 + (4/3) 1, and the freedom 2 (1 + 3)^2.
    estimate = pool([Estimate(value, 2.0) for value in (1.0, 2.0, 3.0)])
    assert_allclose([estimate.value, estimate.se**2, estimate.freedom], [2, 16 / 3, 32])
    # With 10 in the complete data and a quarter lost, the observed freedom is (11 / 13) 10 (3 / 4).
    small = pool([Estimate(value, 2.0, 10) for value in (1.0, 2.0, 3.0)])
    assert_allclose(small.freedom, 1 / (1 / 32 + 1 / (11 / 13 * 7.5)))


def test_logistic_fit_is_right_where_rows_are_sorted_and_cases_rare():
    rng = np.random.default_rng(0)
    design = np.column_stack([np.ones(150_000), np.sort(rng.normal(size=150_000))])
    outcome = rng.random(150_000) < expit(design @ [-10, 2.5])
    assert_allclose(
        fit_logistic(design, outcome).values, Logit(outcome, design).fit(disp=False).params, atol=1e-8
    )


@given(st.integers(0, 9), st.integers(0, 12))
def test_threads_keep_the_order_of_parts_and_pass_on_an_error_in_its_place(count, failing):
    def parts():
        for number in range(count):
            if number == failing:
                raise ValueError(number)
            yield number

    seen = []
    with pytest.raises(ValueError) if failing < count else nullcontext():
        seen.extend(one_ahead(parts()))
    assert seen == list(range(min(count, failing)))
    assert list(two_at_a_time(abs, range(0, -count, -1))) == list(range(count))


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=60), st.floats(0, 1))
def test_a_quantile_is_numpys_to_the_last_bit(tenths, share):
    values = np.array(tenths) / 10
    assert quantile(values, share) == np.quantile(values, share)


@given(*[st.lists(st.sampled_from([-np.inf, 0, 1, 2, 3, np.inf, np.nan]), max_size=12)] * 2, st.booleans())
def test_counts_below_are_numpys_whichever_is_longer(some, others, or_equal):
    ascending, values = np.sort(some), np.sort(others)
    expected = np.searchsorted(ascending, values, side="right" if or_equal else "left")
    assert counts_below(ascending, values, or_equal).tolist() == expected.tolist()
