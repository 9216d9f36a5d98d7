"""Fit the ranker to the candidates of wrong cells."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from cellsift.networks import Network
from training.repair.examples import Examples

_WIDTHS = (64, 24)
_CELLS_PER_STEP = 512


def _loss(scores: torch.Tensor, cell: np.ndarray, is_truth: np.ndarray) -> torch.Tensor:
    """Minus the log-probability of the right candidate, or of "none" where there is none."""
    scores = scores.clamp(max=30)
    owners = torch.from_numpy(np.cumsum(np.diff(cell, prepend=-1) > 0) - 1)
    totals = torch.ones(int(owners[-1]) + 1).index_add(0, owners, scores.exp())
    return (totals.log().sum() - scores[is_truth].sum()) / len(totals)


def fit_ranker(examples: Examples, epochs: int) -> Network:
    """The candidates of one cell stay together in a step."""
    names, features, cell = examples.names, examples.features, examples.cell
    torch.manual_seed(0)
    centre, scale = features.mean(axis=1), np.maximum(features.std(axis=1), 0.2)
    inputs = torch.from_numpy(np.ascontiguousarray((features.T - centre) / scale))
    layers = [nn.Linear(*sizes) for sizes in pairwise((len(names), *_WIDTHS, 1))]
    model = nn.Sequential(*(part for layer in layers for part in (layer, nn.ReLU())))[:-1]
    cells, rng = int(cell[-1]) + 1, np.random.default_rng(0)
    steps = max(cells // _CELLS_PER_STEP, 1)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, max(epochs * steps, 20))
    for _ in range(epochs):
        step_of = (rng.permutation(cells) % steps)[cell]
        order = np.argsort(step_of, kind="stable")
        for rows in np.split(order, np.cumsum(np.bincount(step_of))[:-1]):
            optimiser.zero_grad()
            _loss(model(inputs[rows])[:, 0], cell[rows], examples.is_truth[rows]).backward()
            optimiser.step()
            schedule.step()
    weights = [layer.weight.detach().numpy().T.copy() for layer in layers]
    biases = [layer.bias.detach().numpy() for layer in layers]
    # Standardising is linear, so the first layer can absorb it.
    weights[0] /= scale[:, None]
    biases[0] = biases[0] - centre @ weights[0]
    return Network(names, tuple(weights), tuple(biases))
