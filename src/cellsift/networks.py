"""Small pretrained networks, run in NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from cellsift.support.arrays import Floats, Hashes, Ints
from cellsift.support.hashing import encode
from cellsift.values.texts import powers
from cellsift.weights import load_weights, mismatch

# BLAS adds in an order that depends on a row's place in its batch. On these two grids every sum
# under 256 is exact in 32 bits, so the order cannot show in the findings.
_VALUE_STEPS, _WEIGHT_STEPS = np.float32(64), np.float32(1024)
_ROWS_IN_CACHE = 1024
_WORTH_MERGING = 4000


@dataclass(frozen=True, eq=False)
class Network:
    features: tuple[str, ...]
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    @cached_property
    def _on_grid(self) -> list[Floats]:
        return [np.rint(each.T * _WEIGHT_STEPS) / _WEIGHT_STEPS for each in self.weights]

    def run(self, inputs: Floats, fixed: Floats | None = None) -> Floats:
        """The last hidden layer and then the logits, for `inputs` given as features by rows.

        `fixed` holds the network's last features, the same for every row. Any between are 0.
        """
        weights = [self._on_grid[0][:, : len(inputs)], *self._on_grid[1:]]
        biases = [each[:, None] * _VALUE_STEPS for each in self.biases]
        if fixed is not None:
            shift = np.einsum("f,fh->h", fixed, self.weights[0][-len(fixed) :])
            biases[0] += shift[:, None] * _VALUE_STEPS
        hidden, logits = self.weights[-1].shape
        outputs = np.empty((inputs.shape[1], hidden + logits), np.float32)
        for start in range(0, len(outputs), _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            layer = inputs[:, rows] * _VALUE_STEPS
            for weight, bias in zip(weights[:-1], biases, strict=False):
                layer = weight @ np.rint(layer, out=layer)
                layer += bias
                np.clip(layer, 0, np.inf, out=layer)
            outputs[rows, hidden:] = (weights[-1] @ np.rint(layer, out=layer) + biases[-1]).T
            outputs[rows, :hidden] = layer.T
        outputs /= _VALUE_STEPS
        return outputs

    def run_patterns(self, inputs: Floats, fixed: Floats) -> tuple[Floats, Ints]:
        """`run` on each different row once, and where each row's outputs stand.

        Ids, amounts and the like differ in their text far more often than in their evidence.
        """
        if inputs.shape[1] < _WORTH_MERGING:
            return self.run(inputs, fixed), np.arange(inputs.shape[1])
        firsts, patterns = encode(_fingerprints(inputs))
        return self.run(inputs.take(firsts, axis=1), fixed), patterns

    @staticmethod
    def from_arrays(arrays: Mapping[str, np.ndarray], prefix: str = "") -> "Network":
        """The reverse of `arrays`, whose names may have been given a prefix."""
        layers = range(sum(name.startswith(f"{prefix}weights") for name in arrays))
        weights, biases = (
            tuple(arrays[f"{prefix}{part}{at}"].astype(np.float32) for at in layers)
            for part in ("weights", "biases")
        )
        return Network(tuple(arrays.get(f"{prefix}features", ())), weights, biases)

    def arrays(self) -> dict[str, np.ndarray]:
        layers = {f"weights{at}": each for at, each in enumerate(self.weights)}
        layers |= {f"biases{at}": each for at, each in enumerate(self.biases)}
        return {"features": np.array(self.features), **layers}


def _fingerprints(inputs: Floats) -> Hashes:
    """Equal for the rows that the grid makes equal."""
    prints = np.zeros(inputs.shape[1], np.uint64)
    for feature, weight in zip(inputs, powers(len(inputs)), strict=True):
        prints += np.rint(feature * _VALUE_STEPS).astype(np.int64).view(np.uint64) * weight
    return prints


@cache
def load_network(name: str, features: tuple[str, ...]) -> Network:
    network = Network.from_arrays(load_weights(name))
    if network.features != features:
        raise mismatch(name, "was trained on other features")
    return network
