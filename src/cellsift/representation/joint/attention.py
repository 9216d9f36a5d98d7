"""Self-attention over the rows of a table (JCED eq. 14-17), in memory linear in the rows."""

import numpy as np

from cellsift.support.arrays import Floats, Ints, Mask

_BLOCK = 256


def attend(
    queries: Floats, keys: Floats, values: Floats, counts: Ints, own_values: Floats, new: Mask
) -> Floats:
    """softmax(Q K' / sqrt(d)) V, where each key stands for `counts` equal rows.

    A `new` query is not among the keys, so it joins them, with its own value, for itself alone.
    """
    root = np.float32(np.sqrt(keys.shape[1]))
    log_counts = np.log(counts, dtype=np.float32)
    own_scores = np.where(new, (queries**2).sum(axis=1) / root, -np.inf)[:, None]
    output = np.empty_like(own_values)
    for start in range(0, len(queries), _BLOCK):
        block = slice(start, start + _BLOCK)
        scores = (queries[block] / root) @ keys.T
        scores += log_counts
        top = np.maximum(scores.max(axis=1, keepdims=True, initial=-np.inf), own_scores[block])
        scores -= top
        # The floor keeps the weights clear of denormal numbers, which are very slow.
        weights = np.exp(np.maximum(scores, -40, out=scores), out=scores)
        own = np.exp(own_scores[block] - top)
        total = weights.sum(axis=1, keepdims=True) + own
        output[block] = (weights @ values + own * own_values[block]) / total
    return output
