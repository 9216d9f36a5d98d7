"""Fit the ranker to the wrong cells, and the caution network to wrong and right ones."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from cellsift.networks import Network
from cellsift.repair.ranking import choose
from cellsift.support.arrays import logit
from training.repair.examples import Examples

RIGHT_CELL_WEIGHT = 6
"""Real tables hold fewer errors than damaged ones, and a change to a right cell costs most."""

_CELLS_PER_STEP = 512

Loss = Callable[[torch.Tensor, np.ndarray], torch.Tensor]
"""From the network's outputs for some rows, and those rows."""


def fit_ranker(examples: Examples, epochs: int) -> Network:
    of_wrong = examples.is_wrong[examples.cell]
    cell = np.unique(examples.cell[of_wrong], return_inverse=True)[1]
    is_truth = examples.is_truth[of_wrong]

    def loss(scores: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        """Minus the log-probability of the right candidate, or of "none" where there is none."""
        scores = scores.clamp(max=30)
        owners = torch.from_numpy(np.cumsum(np.diff(cell[rows], prepend=-1) > 0) - 1)
        totals = torch.ones(int(owners[-1]) + 1).index_add(0, owners, scores.exp())
        return (totals.log().sum() - scores[is_truth[rows]].sum()) / len(totals)

    return _fit(examples.names, examples.features[:, of_wrong], cell, loss, (64, 24), epochs)


def fit_caution(examples: Examples, ranker: Network, epochs: int) -> Network:
    choice = choose(ranker, examples.features, examples.cell)
    detected = torch.from_numpy(logit(examples.probability)).float()
    wrong = torch.from_numpy(examples.is_wrong).float()
    # A choice that is unlikely anyway is never applied, so it matters little here.
    weights = (wrong + RIGHT_CELL_WEIGHT * (1 - wrong)) * torch.from_numpy(choice.chance).float()

    def loss(shifts: torch.Tensor, rows: np.ndarray) -> torch.Tensor:
        logits = detected[rows] + shifts
        return nn.functional.binary_cross_entropy_with_logits(logits, wrong[rows], weights[rows])

    names, cell = (*examples.names, "chance"), np.arange(len(wrong))
    return _fit(names, choice.inputs, cell, loss, (32,), epochs)


def _fit(
    names: tuple[str, ...],
    features: np.ndarray,
    cell: np.ndarray,
    loss: Loss,
    widths: tuple[int, ...],
    epochs: int,
) -> Network:
    """The rows of one `cell` stay together in a step."""
    torch.manual_seed(0)
    centre, scale = features.mean(axis=1), np.maximum(features.std(axis=1), 0.2)
    inputs = torch.from_numpy(np.ascontiguousarray((features.T - centre) / scale))
    layers = [nn.Linear(*sizes) for sizes in pairwise((len(names), *widths, 1))]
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
            loss(model(inputs[rows])[:, 0], rows).backward()
            optimiser.step()
            schedule.step()
    weights = [layer.weight.detach().numpy().T.copy() for layer in layers]
    biases = [layer.bias.detach().numpy() for layer in layers]
    # Standardising is linear, so the first layer can absorb it.
    weights[0] /= scale[:, None]
    biases[0] = biases[0] - centre @ weights[0]
    return Network(names, tuple(weights), tuple(biases))
