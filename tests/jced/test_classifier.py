import numpy as np
import pytest

from cellsift.classification.weighted import WeightedClassifier, weighted_cross_entropy
from cellsift.sampling.propensity import inverse_propensities


def test_the_weighted_loss_is_unbiased_where_the_plain_one_is_not():
    rng = np.random.default_rng(0)
    clusters = np.repeat([0, 1, 2], [800, 150, 50])
    wrong = rng.random(1000) < np.array([0.02, 0.2, 0.7])[clusters]
    logits = rng.normal(-2, 1, 1000)
    truth = weighted_cross_entropy(logits, wrong, np.ones(1000)) / 1000

    losses = []
    for _ in range(2000):
        # The sampler favours the small clusters, where the errors are.
        rows = np.concatenate(
            [
                rng.choice(np.flatnonzero(clusters == each), count, replace=False)
                for each, count in enumerate((4, 6, 10))
            ]
        )
        weightings = inverse_propensities(clusters, clusters[rows]), np.ones(20)
        losses.append(
            [weighted_cross_entropy(logits[rows], wrong[rows], w) / 20 for w in weightings]
        )
    standard_errors = np.std(losses, axis=0) / np.sqrt(len(losses))
    weighted, plain = np.abs(np.mean(losses, axis=0) - truth) / standard_errors
    assert weighted < 3
    assert plain > 50


def test_a_row_from_outside_the_pool_stands_for_itself_alone():
    weights = inverse_propensities(np.zeros(10, int), np.array([0, 0, -1]))
    assert weights / weights[-1] == pytest.approx([5, 5, 1])


def chances(verdicts, weights):
    """For one column of two values in equal numbers; the examples all have the first."""
    column = {"a": np.eye(2).repeat(10, axis=0)}
    examples = {"a": column["a"][: len(verdicts)]}
    fitted = WeightedClassifier(column, examples, np.array(verdicts)[:, None], np.array(weights))
    return fitted.predict(column)[0, 0]


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_the_fit_minimises_the_weighted_loss(share):
    assert chances([1, 0], [20 * share, 20 * (1 - share)]) == pytest.approx(share, abs=0.02)


def test_an_unknown_cell_teaches_nothing():
    assert chances([1, -1], [1, 1]) == pytest.approx(chances([1], [1]), abs=1e-3)
