"""Distance correlation between the columns of a sample (JCED eq. 1-6)."""

import numpy as np

from cellsift.support.arrays import Floats, Ints


def distance_correlations(categories: Ints, numbers: Floats) -> tuple[Floats, Floats]:
    """Squared distance correlations, and their means under a random shuffle of the rows.

    Each argument has one row for each variable; the results list categories first. Unequal
    categories are at distance 1, which is the Euclidean distance of one-hot vectors, scaled.
    """
    split, count = categories.shape
    distances = np.empty((split + len(numbers), count, count), dtype=np.float32)
    # 1 - distance centres to the same matrix but for its sign, and sums exactly in float32.
    np.equal(categories[:, :, None], categories[:, None, :], out=distances[:split])
    values = numbers.astype(np.float32)
    np.subtract(values[:, :, None], values[:, None, :], out=distances[split:])
    np.abs(distances[split:], out=distances[split:])
    signs = np.where(np.arange(len(distances)) < split, -1.0, 1.0)

    # The products of doubly centred matrices follow from those of the plain ones.
    flat = distances.reshape(len(distances), count * count)
    row_means = (distances @ np.ones(count, dtype=np.float32)).astype(np.float64) / count
    means = row_means.mean(axis=1)
    covariances = (flat @ flat.T).astype(np.float64) / count**2
    covariances += np.outer(means, means) - (2 / count) * (row_means @ row_means.T)

    variances = np.diag(covariances)
    scales = np.where(variances > 1e-9, signs / np.sqrt(np.maximum(variances, 1e-9)), 0)
    scaled_traces = (distances[:, 0, 0] - means) * scales
    by_chance = np.outer(scaled_traces, scaled_traces) / max(count - 1, 1)
    return covariances * np.outer(scales, scales), by_chance
