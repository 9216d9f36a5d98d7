"""Loads the sentence embedding and the reranker, each once a process."""

from functools import lru_cache
from typing import Any

from cellsift.errors import UsageError
from cellsift.method import Method
from cellsift.support.extras import require
from cellsift.support.hub import best_device, loading_model


@lru_cache(maxsize=2)
def load_model(kind: str, name: str, max_tokens: int) -> Any:
    """The sentence-transformers class `kind` with the weights `name`, on the best device."""
    build = getattr(require("sentence_transformers", "neural", f"The model '{name}'"), kind)
    device = best_device()
    with loading_model(name):
        try:
            # A cached model must not wait for the network.
            model = build(name, device=device, local_files_only=True)
        except OSError:
            model = build(name, device=device)
    _check_fits(model.transformers_model, kind, name)
    model.max_seq_length = min(model.max_seq_length or max_tokens, max_tokens)
    return model.bfloat16() if device == "cpu" and _has_fast_bfloat16() else model.float()


def _check_fits(network: Any, kind: str, name: str) -> None:
    if network is None:
        raise UsageError(f"The model '{name}' is not a transformer. Name one that is.")
    # The library would give such a model a scoring layer of random weights.
    scorers = ("ForSequenceClassification", "ForCausalLM")
    if kind == "CrossEncoder" and not any(
        each.endswith(scorers) for each in network.config.architectures or ()
    ):
        raise UsageError(
            f"The model '{name}' has no layer that scores a pair of texts. Give reranker_model "
            f"a cross-encoder, such as {Method.reranker_model}."
        )


def _has_fast_bfloat16() -> bool:
    """Such a CPU runs these models nearly three times as fast in 16 bits."""
    cpu = require("torch", "neural", "A pretrained model").cpu
    return hasattr(cpu, "get_capabilities") and bool(cpu.get_capabilities().get("avx512_bf16"))
