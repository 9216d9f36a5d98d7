"""Fit a small network to weighted samples, and hand it over as plain arrays."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from cellsift.networks import Network
from training.detector.samples import Samples

_BATCH = 1024


@dataclass(frozen=True)
class Design:
    features: tuple[str, ...]
    wide: tuple[str, ...]
    """The features that describe a whole column or table."""
    widths: tuple[int, ...]
    epochs: int
    weight_decay: float
    blur: float
    wide_blur: float
    """Noise keeps a network from knowing a training table by its columns' exact statistics."""


def fit_network(samples: Samples, design: Design) -> Network:
    features, widths, epochs = design.features, design.widths, design.epochs
    torch.manual_seed(0)
    inputs = torch.from_numpy(samples.features)
    glance = inputs[:: max(len(inputs) // 100_000, 1)].float()
    centre, scale = glance.mean(0), glance.std(0).clamp(min=0.25)
    targets = torch.from_numpy(samples.wrong).float()
    weights = torch.from_numpy(samples.weights / samples.weights.mean()).float()
    blur = torch.tensor(
        [design.wide_blur if name in design.wide else design.blur for name in features]
    )
    noise = torch.randn(20 * _BATCH, len(features)) * blur
    layers = [nn.Linear(*sizes) for sizes in pairwise((len(features), *widths, 1))]
    model = nn.Sequential(*(part for layer in layers for part in (layer, nn.ReLU())))[:-1]
    nn.init.constant_(layers[-1].bias, -3)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=design.weight_decay, fused=True)
    steps = max(len(inputs) // _BATCH, 1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, total_steps=max(epochs * steps, 20), pct_start=0.1
    )
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(inputs)).split(_BATCH)[:steps]:
            blurred = noise[int(batch[0]) % (len(noise) - _BATCH) :][: len(batch)]
            logits = model((inputs[batch].float() - centre) / scale + blurred)[:, 0]
            loss = nn.functional.binary_cross_entropy_with_logits(
                logits, targets[batch], weights[batch]
            )
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 0.5)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"  epoch {epoch + 1} of {epochs}: loss {total / steps:.4f}", flush=True)
    with torch.no_grad():
        # Standardising is linear, so the first layer can absorb it.
        layers[0].weight /= scale
        layers[0].bias -= layers[0].weight @ centre
    return Network(
        features,
        tuple(np.ascontiguousarray(layer.weight.detach().numpy().T) for layer in layers),
        tuple(layer.bias.detach().numpy() for layer in layers),
    )
