"""Weights that undo the sampler's preference for some clusters (JCED eq. 27)."""

import numpy as np

from cellsift.support.arrays import Floats, Ints


def inverse_propensities(clusters: Ints, labelled_clusters: Ints) -> Floats:
    """A weight for each labelled row: one over the share of its cluster that is labelled.

    The weights have mean 1, so that they change what the labels stand for and not how much
    they count. A labelled row from outside the pool may have any cluster number, -1 included.
    """
    if not len(labelled_clusters):
        return np.ones(0)
    seen, which, labelled = np.unique(labelled_clusters, return_inverse=True, return_counts=True)
    sizes = (clusters[:, None] == seen).sum(axis=0)
    weights = (np.maximum(sizes, labelled) / labelled)[which]
    return weights / weights.mean()
