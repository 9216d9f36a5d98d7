"""Train the networks that find split and multiple values."""

import gc
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from training.smells.corpus import read_corpus
from training.smells.examples import UNSURE, example_of
from training.smells.material import Corpus
from training.smells.network import Batch, Network, arrays_of, batch_of, vocabularies_of
from training.smells.tables import make_table

_TABLES_IN_BATCH = 48
_HELD_OUT_BATCHES = 4
_BATCHES = 260
_EPOCHS = 9
_NETWORKS = 3


def train(network: Network, batches: list[Batch], epochs: int, seed: int = 0) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, epochs * len(batches))
    order = random.Random(seed)
    for _ in range(epochs):
        for batch in order.sample(batches, len(batches)):
            optimiser.zero_grad()
            network.loss(batch).backward()
            optimiser.step()
            schedule.step()
    network.eval()


@torch.no_grad()
def accuracies(network: Network, batches: list[Batch]) -> tuple[float, float]:
    roles, links = [], []
    for batch in batches:
        _, together, linked = network(batch)
        roles += (together.argmax(1) == batch.roles)[batch.roles != UNSURE].tolist()
        links += ((linked > 0) == batch.linked.bool()).tolist()
    return float(np.mean(roles)), float(np.mean(links))


def build(corpus: Sequence[Path], scale: float) -> dict[str, dict[str, np.ndarray]]:
    """The arrays of each weights file, by its name. `scale` multiplies the number of tables."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    gc.disable()  # Millions of small lists and no cycles: collecting only costs time.
    try:
        return {"smells": arrays_of(_trained(read_corpus(corpus), max(round(scale * _BATCHES), 1)))}
    finally:
        gc.enable()


def _trained(corpus: Corpus, batch_count: int) -> list[Network]:
    seeds = range((batch_count + _HELD_OUT_BATCHES) * _TABLES_IN_BATCH)
    examples = [example_of(make_table(seed, corpus)) for seed in seeds]
    vocabularies = vocabularies_of(examples)
    batches = [
        batch_of(examples[start : start + _TABLES_IN_BATCH], vocabularies)
        for start in seeds[::_TABLES_IN_BATCH]
    ]
    columns = sum(len(example.roles) for example in examples)
    print(f"{len(examples):,} tables, {columns:,} columns", flush=True)

    networks = [Network(vocabularies, batches[0]) for _ in range(_NETWORKS)]
    for seed, network in enumerate(networks):
        train(network, batches[_HELD_OUT_BATCHES:], _EPOCHS, seed)
        roles, links = accuracies(network, batches[:_HELD_OUT_BATCHES])
        print(f"Held-out tables: {roles:.1%} of roles and {links:.1%} of links right", flush=True)
    return networks
