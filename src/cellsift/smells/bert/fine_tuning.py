"""Fine-tune one classifier with AdamW, and trace its learning curve."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.errors import UsageError
from cellsift.smells.bert.classifier import Classifier, neural
from cellsift.smells.bert.records import HoldOut
from cellsift.support import progress

_CURVE_POINTS = 10
_CURVE_RECORDS = 128
_POOLED_BATCHES = 32
_WARM_UP_SHARE = 0.1


@dataclass(frozen=True)
class Settings:
    base_model: str = "google-bert/bert-base-uncased"
    epochs: int = 2
    batch_size: int = 32
    learning_rate: float = 5e-5
    hold_out: HoldOut = "records"
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "learning_rate"):
            if not 0 < getattr(self, name) < math.inf:
                raise UsageError(
                    f"The {name.replace('_', ' ')} must be above 0, not {getattr(self, name)}."
                )
        if not 0 <= self.seed < 2**63:
            raise UsageError(f"The seed must be from 0 to 2^63 - 1, not {self.seed}.")


@dataclass(frozen=True)
class CurvePoint:
    """Training figures are means since the last point; validation ones come from a sample."""

    epoch: float
    training_loss: float
    training_accuracy: float
    validation_loss: float
    validation_accuracy: float


def fine_tune(
    training: pl.DataFrame, validation: pl.DataFrame, settings: Settings, task: str
) -> tuple[Classifier, list[CurvePoint]]:
    """The validation records, in shuffled order, only draw the curve: they decide nothing."""
    torch = neural("torch")
    torch.manual_seed(settings.seed)
    classifier = Classifier.pretrained(settings.base_model)
    tokens, labels = classifier.encode(training["text"].to_list()), training["label"].to_numpy()
    batches = similar_length_batches([len(record) for record in tokens], settings)
    weights = list(classifier.model.parameters())
    optimizer = torch.optim.AdamW(weights, lr=settings.learning_rate, fused=True)
    schedule = neural("transformers").get_linear_schedule_with_warmup(
        optimizer, round(len(batches) * _WARM_UP_SHARE), len(batches)
    )
    stops = set(np.ceil(np.arange(1, _CURVE_POINTS + 1) * len(batches) / _CURVE_POINTS))
    watched = validation.head(_CURVE_RECORDS)
    curve: list[CurvePoint] = []
    recent: list[float] = []
    for step, batch in enumerate(batches, start=1):
        classifier.model.train()
        logits = classifier.logits([tokens[index] for index in batch])
        truth = torch.tensor(labels[batch], dtype=torch.long, device=classifier.device)
        losses = torch.nn.functional.cross_entropy(logits, truth, reduction="none")
        losses.mean().backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent += losses.tolist()
        if not math.isfinite(recent[-1]):
            raise UsageError(
                f"The training diverged at a learning rate of {settings.learning_rate}. Lower it."
            )
        if step in stops:
            epoch = settings.epochs * step / len(batches)
            held_out = _losses(classifier, watched)
            curve.append(CurvePoint(epoch, *_summary(np.array(recent)), *_summary(held_out)))
            recent = []
        progress.report(task, step, len(batches))
    return classifier, curve


def similar_length_batches(lengths: list[int], settings: Settings) -> list[np.ndarray]:
    """Every epoch's batches. Sorting only within pools saves padding yet keeps them mixed."""
    generator = np.random.default_rng(settings.seed)
    size, pool_size = settings.batch_size, settings.batch_size * _POOLED_BATCHES
    batches = []
    for _ in range(settings.epochs):
        order = generator.permutation(len(lengths))
        order = order[np.lexsort((np.take(lengths, order), np.arange(len(order)) // pool_size))]
        starts = generator.permutation(range(0, len(order), size))
        batches += [order[start : start + size] for start in starts]
    return batches


def _losses(classifier: Classifier, records: pl.DataFrame) -> np.ndarray:
    smelly = classifier.probabilities(records["text"].to_list())
    of_truth = np.where(records["label"].to_numpy() == 1, smelly, 1 - smelly)
    return -np.log(np.maximum(of_truth, 1e-7))


def _summary(losses: np.ndarray) -> tuple[float, float]:
    """Mean loss and accuracy: a record is judged right when its loss is under log 2."""
    return float(losses.mean()), float((losses < math.log(2)).mean())
