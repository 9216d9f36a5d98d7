"""One binary classifier: a text encoder with dropout and a dense head on [CLS]."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellsift.errors import SavedFileError, UsageError
from cellsift.support.extras import require
from cellsift.support.hub import best_device, loading_model, quiet_transformers

MAX_TOKENS = 128
FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_BATCH = 64


def neural(module: str) -> Any:
    return require(module, "neural", "BERT smell detection")


class Classifier:
    def __init__(self, source: str | Path, **options: Any) -> None:
        self.torch, transformers = neural("torch"), neural("transformers")
        self.device = best_device()
        with loading_model(source):
            model, self._loading = transformers.AutoModelForSequenceClassification.from_pretrained(
                source,
                dtype=self.torch.float32,
                output_loading_info=True,
                trust_remote_code=False,
                **options,
            )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                source, trust_remote_code=False
            )
            # Without its files, a tokenizer still loads, and reads every word as unknown.
            if len(self.tokenizer) <= len(self.tokenizer.all_special_tokens):
                raise ValueError("its tokenizer has no vocabulary")
        self.model = model.to(self.device)

    @classmethod
    def pretrained(cls, name: str | Path) -> "Classifier":
        """A pretrained encoder under a new head."""
        classifier = cls(name, id2label={0: "clean", 1: "smelly"}, ignore_mismatched_sizes=True)
        if classifier.tokenizer.pad_token is None:
            raise UsageError(f"{name} is not a text encoder like BERT. Choose another base model.")
        return classifier

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        classifier = cls(folder, use_safetensors=True)
        # Transformers fills in missing weights at random, which would give confident nonsense.
        if classifier._loading["missing_keys"]:
            raise SavedFileError(
                f"The weights in {folder} are not those of a trained smell classifier. "
                "Train it again with 'cellsift smells train'."
            )
        return classifier

    def save(self, folder: Path) -> None:
        with quiet_transformers():
            try:
                self.model.save_pretrained(folder)
            except neural("safetensors").SafetensorError as error:  # How it reports a full disk.
                raise OSError(str(error)) from error
            self.tokenizer.save_pretrained(folder)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return list(self.tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"])

    def logits(self, batch: list[list[int]]) -> Any:
        """Scores for clean and smelly. The batch is padded only to its own longest record."""
        inputs = self.tokenizer.pad({"input_ids": batch}, return_tensors="pt", verbose=False)
        with self.torch.autocast(self.device, self.torch.bfloat16, self._has_bfloat16()):
            return self.model(**inputs.to(self.device)).logits.float()

    def probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """For each record, the probability that it is smelly."""
        found = np.zeros(len(texts))
        tokens = self.encode(texts) if texts else []
        by_length = np.argsort([len(record) for record in tokens], kind="stable")
        self.model.eval()
        with self.torch.inference_mode():
            for start in range(0, len(tokens), _BATCH):
                batch = by_length[start : start + _BATCH]
                logits = self.logits([tokens[index] for index in batch])
                found[batch] = logits.softmax(dim=1)[:, 1].cpu().numpy()
        return found

    def _has_bfloat16(self) -> bool:
        """Whether the hardware has it; emulation would be slower than float32."""
        if self.device == "cuda":
            return bool(self.torch.cuda.is_bf16_supported(including_emulation=False))
        return self.device == "cpu" and bool(self.torch.cpu._is_avx512_bf16_supported())
