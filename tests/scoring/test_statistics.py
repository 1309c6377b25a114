import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from harness.scoring.statistics import (
    against_best,
    critical_difference,
    friedman_p,
    holm,
    interval,
    moments,
    paired_p,
    ranks,
)

score = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)
samples = st.lists(score, min_size=2, max_size=12)


@given(samples)
def test_the_interval_holds_students_and_stays_within_the_bounds(scores):
    low, high = interval(scores)
    assert 0 <= low <= np.mean(scores) <= high <= 1
    assert low < high
    if len(set(scores)) > 1:
        students = np.clip(stats.ttest_1samp(scores, 0).confidence_interval(), 0, 1)
        assert low <= students[0] + 1e-9
        assert high >= students[1] - 1e-9


@given(samples)
def test_the_interval_follows_a_change_of_scale(scores):
    turned = interval(1 - 2 * np.array(scores), -1, 1)
    assert np.allclose(turned[::-1], 1 - 2 * np.array(interval(scores)), atol=1e-6)


def test_far_from_the_bounds_the_interval_is_a_fifth_wider_than_students_with_five_seeds():
    scores = [0.62, 0.66, 0.64, 0.60, 0.68]
    students = np.ptp(stats.ttest_1samp(scores, 0).confidence_interval())
    assert np.ptp(interval(scores)) == pytest.approx(1.2 * students, rel=0.02)


def test_seeds_that_agree_give_the_exact_binomial_bound():
    agreeing = stats.binomtest(5, 5, alternative="greater").proportion_ci().low
    assert interval([1.0] * 5) == pytest.approx((agreeing, 1))
    assert interval([0.1 + 0.2, 0.3, 0.3, 0.3, 0.3]) == pytest.approx((0.3 * agreeing, 1 - 0.7 * agreeing))


@pytest.mark.parametrize("scores", [[0.5], [0.5, np.nan], [np.nan, np.nan]])
def test_fewer_than_two_scores_give_no_interval_and_no_test(scores):
    assert np.isnan([*interval(scores), moments(scores)[2], paired_p(scores, np.zeros(len(scores)))]).all()


@pytest.mark.parametrize("perfect", [0.5, 0.7, 0.9])
def test_scores_that_pile_up_at_one_are_covered_where_students_interval_fails(perfect):
    rng = np.random.default_rng(0)
    scores = 1 - rng.exponential(0.03, (4000, 5)) * (rng.random((4000, 5)) > perfect)
    mean = 1 - 0.03 * (1 - perfect)
    low, high = interval(scores)
    margin = stats.t.ppf(0.975, 4) * stats.sem(scores, axis=1)
    assert np.mean(np.abs(scores.mean(axis=1) - mean) <= margin) < 0.9
    assert np.mean((low <= mean) & (mean <= high)) >= 0.9


def test_paired_p_is_scipys_on_the_seeds_that_both_have():
    one, other = np.random.default_rng(0).random((2, 20, 6))
    one[:, 0] = np.nan
    assert paired_p(one, other) == pytest.approx(stats.ttest_rel(one[:, 1:], other[:, 1:], axis=1).pvalue)


def test_a_constant_difference_is_significant_and_none_is_not():
    assert paired_p([[0.5, 0.7], [0.4, 0.6]], [0.5, 0.7]).tolist() == [1, 0]


@given(st.lists(score, min_size=1, max_size=8))
def test_holm_rejects_what_the_step_down_procedure_rejects(p_values):
    rejected = set()
    for done, i in enumerate(np.argsort(p_values)):
        if p_values[i] * (len(p_values) - done) >= 0.2:
            break
        rejected.add(i)
    assert set(np.flatnonzero(holm(p_values) < 0.2)) == rejected


def test_the_best_is_tested_against_eligible_rivals_only():
    scores = np.array([[0.9, 0.8, 0.7], [1.0, 1.0, 1.0], [0.8, 0.6, 0.4], [0.7, 0.8, 0.9], [0.1, 0.2, 0.1]])
    best, p = against_best(scores, np.array([True, False, True, True, True]))
    assert best.tolist() == [True, False, False, True, False]
    raw = stats.ttest_rel(scores[[2, 4]], scores[:1], axis=1).pvalue
    assert p == pytest.approx([np.nan, np.nan, raw[0], np.nan, 2 * raw[1]], nan_ok=True)


@given(samples)
def test_ranks_are_scipys(scores):
    assert ranks(scores).tolist() == stats.rankdata(-np.array(scores)).tolist()


def test_friedman_is_scipys_with_ties():
    scores = np.random.default_rng(0).integers(0, 4, (9, 5)) + np.arange(5) // 2
    assert friedman_p(ranks(scores)) == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    assert friedman_p(ranks(np.ones((3, 3)))) == 1


@pytest.mark.parametrize("methods", [2, 3, 8, 16, 200])
def test_the_critical_difference_uses_the_studentised_range(methods):
    quantile = stats.studentized_range.ppf(0.95, methods, np.inf) / np.sqrt(2)
    assert critical_difference(methods, 6) == pytest.approx(quantile * np.sqrt(methods * (methods + 1) / 36), rel=1e-4)
