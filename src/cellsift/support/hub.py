"""Pretrained models: where they run, and what to say when one cannot be had."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cellsift.errors import CellsiftError, UnavailableError
from cellsift.support.extras import require

_PURPOSE = "A pretrained model"
_LIBRARIES = ("transformers", "sentence_transformers", "huggingface_hub")


def best_device() -> str:
    """The torch device to compute on: "cuda", "mps" or "cpu"."""
    torch = require("torch", "neural", _PURPOSE)
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return "cpu" if accelerator is None else str(accelerator.type)


@contextmanager
def loading_model(name: str | os.PathLike[str]) -> Iterator[None]:
    """Wrap the call that loads `name`, a Hugging Face model or a folder.

    The libraries' own chatter is held back, and a failure becomes one `UnavailableError`.
    """
    with quiet_transformers():
        try:
            yield
        except (CellsiftError, MemoryError):
            raise
        # The hub, its HTTP client, the tokenizers and safetensors share no narrower base class.
        except Exception as error:
            raise UnavailableError(_explain(str(name), error)) from error


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hold back load reports, retry notices and progress bars, then restore the settings."""
    output = require("transformers.utils.logging", "neural", _PURPOSE)
    loggers = [logging.getLogger(name) for name in _LIBRARIES]
    levels, had_bars = [logger.level for logger in loggers], output.is_progress_bar_enabled()
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    output.disable_progress_bar()
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
        if had_bars:
            output.enable_progress_bar()


def _explain(name: str, error: Exception) -> str:
    detail = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    if Path(name).exists():
        return (
            f"Cannot load a model from {name} ({detail}). "
            "Name a folder that holds a whole model: its config.json, weights and tokenizer."
        )
    return (
        f"Cannot get the model '{name}': it is not a folder, is not in the Hugging Face cache and "
        f"could not be downloaded ({detail}). Check the name and the network connection, "
        "or give the path of a folder that holds the model."
    )
