"""Build the shipped word list from a dictionary file and Faker's names."""

from pathlib import Path

import numpy as np
import polars as pl
from faker.providers.person.en_US import Provider as Names

from cellsift.support.atomic import atomic_path
from cellsift.support.hashing import encode
from cellsift.values import lexicon
from cellsift.values.texts import Texts


def build_lexicon(dictionary: Path) -> None:
    listed = [*dictionary.read_text("utf-8").split(), *Names.first_names, *Names.last_names]
    texts = Texts(pl.Series(listed))
    _, starts, lengths, hashes = texts.words(lexicon.SHORTEST, lexicon.LONGEST)
    firsts, _ = encode(hashes)
    words = lexicon.Spellings(texts, starts[firsts], lengths[firsts])
    bits = np.zeros(1 << lexicon.FILTER_BITS, np.bool_)
    subsets = {lexicon.WHOLE: words.hashes, lexicon.SHORTENED: words.shortened()[words.inside]}
    for subset, members in subsets.items():
        bits[np.concatenate(lexicon.filter_places(members, subset))] = True
    counts = np.bincount(words.trigrams()[words.inside], minlength=27**3)
    surprises = np.clip(3 - np.log1p(counts) / 2, 0, None).astype(np.float32)
    with atomic_path(lexicon.LEXICON_PATH) as draft:
        np.savez(draft, bits=np.packbits(bits, bitorder="little"), surprises=surprises)
