"""The network in PyTorch, layer for layer as `cellsift.smells.semantic.network` runs it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cellsift.smells.semantic.network import BAGS, look_up
from cellsift.smells.semantic.wholes import ROLES
from training.smells.examples import UNSURE, Example

_VOCABULARY_SIZES = (22_000, 9_000, 7_000)
_EMBEDDING = 16
_HIDDEN = 128
_SUMMARY = 24
_PARTS = {
    "column": ("input", "deep", "alone summary"),
    "context": ("context", "together"),
    "pair": ("pair", "link"),
}
"""The layers of each shipped network. Those named together stand side by side."""


def vocabularies_of(examples: Sequence[Example]) -> list[np.ndarray]:
    """For each bag, the hashes of the tokens that are in the most columns."""
    vocabularies = []
    for at, size in enumerate(_VOCABULARY_SIZES):
        columns = Counter[int]()
        for example in examples:
            for description in example.descriptions:
                columns.update(set(description.tokens[at]))
        vocabularies.append(np.sort(np.array([t for t, _ in columns.most_common(size)], np.uint32)))
    return vocabularies


@dataclass(frozen=True)
class Batch:
    bags: list[tuple[Tensor, Tensor, Tensor]]
    measures: Tensor
    table: Tensor
    place: Tensor
    roles: Tensor
    pairs: Tensor
    signs: Tensor
    linked: Tensor


def batch_of(examples: Sequence[Example], vocabularies: list[np.ndarray]) -> Batch:
    descriptions = [description for example in examples for description in example.descriptions]
    bags = []
    for at, vocabulary in enumerate(vocabularies):
        rows, owners, shares = look_up(vocabulary, [d.tokens[at] for d in descriptions])
        offsets = np.searchsorted(owners, np.arange(len(descriptions)))
        bags.append((torch.tensor(rows), torch.tensor(offsets), torch.tensor(shares)))
    widths = [len(example.roles) for example in examples]
    starts = np.cumsum([0, *widths]).tolist()
    return Batch(
        bags,
        torch.tensor([description.measures for description in descriptions]),
        torch.repeat_interleave(torch.tensor(widths)),
        torch.cat([torch.arange(width) for width in widths]),
        torch.tensor([role for example in examples for role in example.roles]),
        torch.tensor(
            [(starts[n] + a, starts[n] + b) for n, e in enumerate(examples) for a, b in e.pairs]
        ),
        torch.tensor([signs for example in examples for signs in example.signs]),
        torch.tensor([float(linked) for example in examples for linked in example.linked]),
    )


class Network(nn.Module):
    def __init__(self, vocabularies: list[np.ndarray], batch: Batch) -> None:
        super().__init__()
        self.vocabularies = vocabularies
        self.embeddings = nn.ParameterList(
            torch.randn(len(vocabulary), _EMBEDDING) * 0.02 for vocabulary in vocabularies
        )
        sizes = {
            "input": (len(BAGS) * _EMBEDDING + batch.measures.shape[1], 192),
            "deep": (192, _HIDDEN),
            "alone": (_HIDDEN, len(ROLES)),
            "context": (_HIDDEN + 2 * len(ROLES), 96),
            "together": (96, len(ROLES)),
            "summary": (_HIDDEN, _SUMMARY),
            "pair": (3 * _SUMMARY + batch.signs.shape[1], 64),
            "link": (64, 1),
        }
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Logits of the roles alone, of the roles in context, and of the links."""
        layers = self.layers
        bags = [self._embed(at, *bag) for at, bag in enumerate(batch.bags)]
        hidden = layers["input"](torch.hstack([*bags, batch.measures])).relu()
        hidden = layers["deep"](functional.dropout(hidden, 0.1, self.training)).relu()
        logits = layers["alone"](hidden)
        alone = logits.softmax(1).detach()
        padded = torch.zeros(int(batch.table[-1]) + 1, int(batch.place.max()) + 3, len(ROLES))
        padded[batch.table, batch.place + 1] = alone
        neighbours = padded[batch.table, batch.place].maximum(padded[batch.table, batch.place + 2])
        best, second_best = padded.topk(2, dim=1).values[batch.table].unbind(1)
        elsewhere = torch.where(alone == best, second_best, best)
        context = layers["context"](torch.hstack([hidden, neighbours, elsewhere])).relu()
        first, second = layers["summary"](hidden).tanh()[batch.pairs.T]
        pair = layers["pair"](torch.hstack([first, second, first * second, batch.signs])).relu()
        return logits, logits + layers["together"](context), layers["link"](pair)[:, 0]

    def _embed(self, bag: int, rows: Tensor, offsets: Tensor, shares: Tensor) -> Tensor:
        # Real headers and words are mostly new, so no token and no bag may be relied on.
        shares = functional.dropout(shares, 0.25, self.training)
        sums = functional.embedding_bag(
            rows, self.embeddings[bag], offsets, mode="sum", per_sample_weights=shares
        )
        return sums * (torch.rand(len(sums), 1) > (0.05, 0.3, 0.1)[bag]) if self.training else sums

    def loss(self, batch: Batch) -> Tensor:
        alone, together, links = self(batch)
        return (
            functional.cross_entropy(alone, batch.roles, ignore_index=UNSURE) / 2
            + functional.cross_entropy(together, batch.roles, ignore_index=UNSURE)
            + functional.binary_cross_entropy_with_logits(links, batch.linked) / 2
        )


def arrays_of(networks: Sequence[Network]) -> dict[str, np.ndarray]:
    """The weights as shipped: the layers in half precision, the embeddings in one byte each."""
    arrays = {}
    for at, network in enumerate(networks):
        for part, layers in _PARTS.items():
            for depth, names in enumerate(layers):
                joined = [network.layers[name] for name in names.split()]
                weights = torch.vstack([layer.weight for layer in joined]).T
                biases = torch.hstack([layer.bias for layer in joined])
                for name, tensor in (("weights", weights), ("biases", biases)):
                    arrays[f"{part}{at}.{name}{depth}"] = tensor.detach().half().numpy()
    for at, bag in enumerate(BAGS):
        vectors = np.stack([network.embeddings[at].detach() for network in networks], axis=1)
        scale = np.abs(vectors).max() / 127
        arrays[f"{bag}.tokens"] = networks[0].vocabularies[at]
        arrays[f"{bag}.vectors"] = np.round(vectors / scale).astype(np.int8)
        arrays[f"{bag}.scale"] = scale
    return arrays
