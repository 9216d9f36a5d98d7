"""Prints a Markdown table a row at a time, so that a long measurement shows its progress."""

import numpy as np


def print_row(*cells: object) -> None:
    texts = (
        f"{cell:.3f}" if isinstance(cell, float | np.floating) else str(cell) for cell in cells
    )
    print("|", " | ".join(texts), "|", flush=True)


def print_header(*names: object) -> None:
    print_row(*names)
    print_row(*["---"] * len(names))
