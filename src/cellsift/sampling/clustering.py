"""Clusters of the pool's rows: JCED's DBSCAN, and the methods it is compared with."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from cellsift.support.arrays import Floats, Ints
from cellsift.support.extras import require

_DIMENSIONS = 8
_NEIGHBOURS = 10
_CORE_SHARE = 0.5
_CLUSTERS = 8
"""For the methods that must be told how many."""


def cluster(vectors: Floats, name: str, seed: int) -> Ints:
    """Each row's cluster, numbered from 0 with no gaps."""
    if name == "none" or len(vectors) <= _NEIGHBOURS or not np.ptp(vectors, axis=0).any():
        return np.zeros(len(vectors), dtype=np.intp)
    centred = vectors.astype(np.float64) - vectors.mean(axis=0)
    with warnings.catch_warnings():
        # Repeated rows and short training are expected, and any partition will serve.
        warnings.simplefilter("ignore")
        labels = _METHODS[name](centred / centred.std(), seed % 2**32)
    return np.unique(labels, return_inverse=True)[1]


def _sklearn(module: str) -> Any:
    return require(f"sklearn.{module}", "neural", "This clustering")


def _principal_axes(centred: Floats) -> Floats:
    """In many dimensions all distances are alike, and density means little."""
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors
    return centred @ axes[:, -_DIMENSIONS:]


def _reach(points: Floats, neighbours: int) -> float:
    """The radius within which most points have this many neighbours."""
    search = _sklearn("neighbors").NearestNeighbors(n_neighbors=neighbours, algorithm="brute")
    distances, _ = search.fit(points).kneighbors(points)
    return max(float(np.quantile(distances[:, -1], _CORE_SHARE)), 1e-3)


def _dbscan(centred: Floats, seed: int) -> Ints:
    """The noise points count as one more cluster: they are where odd rows end up."""
    points = _principal_axes(centred)
    radius = _reach(points, _NEIGHBOURS)
    model = _sklearn("cluster").DBSCAN(radius, min_samples=_NEIGHBOURS, algorithm="brute")
    return model.fit_predict(points)


def _kmeans(centred: Floats, seed: int) -> Ints:
    return _sklearn("cluster").KMeans(_CLUSTERS, random_state=seed).fit_predict(centred)


def _meanshift(centred: Floats, seed: int) -> Ints:
    points = _principal_axes(centred)
    starts = points[np.random.default_rng(seed).permutation(len(points))[:40]]
    radius = _reach(points, max(2, len(points) // (2 * _CLUSTERS)))
    return _sklearn("cluster").MeanShift(bandwidth=radius, seeds=starts).fit_predict(points)


def _spectral(centred: Floats, seed: int) -> Ints:
    model = _sklearn("cluster").SpectralClustering(
        _CLUSTERS, affinity="nearest_neighbors", n_neighbors=_NEIGHBOURS, random_state=seed
    )
    return model.fit_predict(_principal_axes(centred))


def _autoencoder(centred: Floats, seed: int) -> Ints:
    """K-Means on the codes of a network trained by back-propagation to copy its input."""
    network = _sklearn("neural_network").MLPRegressor(
        hidden_layer_sizes=(_DIMENSIONS,),
        activation="tanh",
        learning_rate_init=0.01,
        max_iter=40,
        random_state=seed,
    )
    network.fit(centred, centred)
    return _kmeans(np.tanh(centred @ network.coefs_[0] + network.intercepts_[0]), seed)


_METHODS: dict[str, Callable[[Floats, int], Ints]] = {
    "dbscan": _dbscan,
    "kmeans": _kmeans,
    "meanshift": _meanshift,
    "spectral": _spectral,
    "autoencoder": _autoencoder,
}
