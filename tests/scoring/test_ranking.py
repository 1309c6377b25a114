from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from harness.scoring.ranking import fold_metrics, mean_reciprocal_rank, recall_at


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=12), st.integers(-1, 4))
def test_the_metrics_agree_with_scikit_learn_under_ties(pairs, threshold):
    positive, negative = np.array(pairs).T
    zeros = np.zeros(len(pairs), int)
    arrays = {"positive": positive, "random": negative, "matched": negative + 1, "threshold": [threshold]}
    (row,) = fold_metrics({**arrays, "fold": zeros, "above": zeros, "tied": zeros + 1})
    truth, scores = np.repeat([1, 0], len(pairs)), np.concatenate([positive, negative])
    assert row["auroc"] == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert row["auroc_matched"] == pytest.approx(metrics.roc_auc_score(truth, scores + 1 - truth))
    assert row["auprc"] == pytest.approx(metrics.average_precision_score(truth, scores))
    assert row["accuracy"] == pytest.approx(metrics.accuracy_score(truth, scores > threshold))
    assert row["f1"] == pytest.approx(metrics.f1_score(truth, scores > threshold))


def test_a_tie_scores_the_mean_over_its_orders():
    ranks = np.array([3 + order.index(0) for order in permutations(range(4))])
    assert mean_reciprocal_rank(np.array([2]), np.array([4])) == pytest.approx(np.mean(1 / ranks))
    assert recall_at(3, np.array([2]), np.array([4])) == np.mean(ranks <= 3)
