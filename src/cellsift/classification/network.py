"""Small pretrained networks, run in NumPy."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from cellsift.support.arrays import Floats

WEIGHTS = Path(__file__).parents[1] / "weights"

# Rows go through in blocks of one size. The sums are then the same in any batch, and small enough
# to stay in the cache and on one thread.
_BLOCK = 64
_CHUNK = 32 * _BLOCK


@dataclass(frozen=True, eq=False)
class Network:
    features: tuple[str, ...]
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def run(self, inputs: Floats, fixed: Floats | None = None) -> Floats:
        """The last hidden layer and then the logit, for `inputs` given as features by rows.

        `fixed` holds the network's last features, the same for every row. Any between are 0.
        """
        first, bias = self.weights[0][: len(inputs)], self.biases[0]
        if fixed is not None:
            bias = bias + np.einsum("f,fh->h", fixed, self.weights[0][-len(fixed) :])
        rows = inputs.shape[1]
        outputs = np.empty((rows, len(self.weights[-1]) + 1), np.float32)
        for start in range(0, rows, _CHUNK):
            size = min(_CHUNK, rows - start)
            blocks = np.zeros((-(-size // _BLOCK) * _BLOCK, len(inputs)), np.float32)
            blocks[:size] = inputs[:, start : start + size].T
            layer = blocks.reshape(-1, _BLOCK, len(inputs)) @ first
            layer += bias
            for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
                hidden = np.maximum(layer, 0, out=layer)
                layer = hidden @ weights
                layer += biases
            outputs[start : start + size, :-1] = hidden.reshape(len(blocks), -1)[:size]
            outputs[start : start + size, -1] = layer.reshape(-1)[:size]
        return outputs

    def arrays(self) -> dict[str, np.ndarray]:
        layers = {f"weights{at}": each for at, each in enumerate(self.weights)}
        layers |= {f"biases{at}": each for at, each in enumerate(self.biases)}
        return {"features": np.array(self.features), **layers}


@cache
def load_network(name: str, features: tuple[str, ...]) -> Network:
    with np.load(WEIGHTS / f"{name}.npz") as arrays:
        if tuple(arrays["features"]) != features:
            raise RuntimeError(f"The {name} weights are for other features: rebuild them.")
        layers = range((len(arrays.files) - 1) // 2)
        return Network(
            features,
            tuple(arrays[f"weights{at}"] for at in layers),
            tuple(arrays[f"biases{at}"] for at in layers),
        )
