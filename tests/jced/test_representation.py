import tracemalloc

import numpy as np
import polars as pl
import pytest

from cellsift.method import resolve
from cellsift.representation.joint import sentences
from cellsift.representation.joint.attention import attend
from cellsift.representation.joint.representation import JointRepresentation
from cellsift.representation.joint.vectors import identities

GROUPS = {"city": ("zip",), "zip": ("city",)}


def plain_attention(rows):
    weights = np.exp(rows @ rows.T / np.sqrt(rows.shape[1]))
    return weights / weights.sum(axis=1, keepdims=True) @ rows


def test_blocks_of_distinct_rows_give_plain_self_attention():
    rng = np.random.default_rng(0)
    rows, counts = rng.normal(size=(600, 6)).astype(np.float32), rng.integers(1, 4, 600)
    expected = plain_attention(rows.repeat(counts, axis=0))[counts.cumsum() - 1]
    found = attend(rows, rows, rows, counts, rows, new=np.zeros(600, bool))
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_new_row_attends_as_if_it_were_in_the_table():
    rows = np.random.default_rng(0).normal(size=(50, 6)).astype(np.float32)
    known, new = rows[:-1], rows[-1:]
    found = attend(new, known, known, np.ones(49, int), new, new=np.ones(1, bool))
    assert found == pytest.approx(plain_attention(rows)[-1:], abs=1e-4)


def test_attention_never_holds_all_pairs_of_rows():
    count = 6000
    rows = np.random.default_rng(0).normal(size=(count, 4)).astype(np.float32)
    tracemalloc.start()
    attend(rows, rows, rows, np.ones(count, int), rows, new=np.zeros(count, bool))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < count * count * 4 / 5


def test_each_distinct_text_is_encoded_once(dirty, monkeypatch):
    seen = []

    def encode(name, texts):
        seen.extend(texts)
        return identities(texts, sentences.WIDTH)

    monkeypatch.setattr(sentences, "encode", encode)
    joint = JointRepresentation(dirty, GROUPS, resolve("jced,-word2vec"), seed=0)
    joint.cell_vectors(dirty.head(50))
    assert sorted(seen) == sorted({text for each in dirty for text in each if not text.isdigit()})


@pytest.mark.neural
def test_the_sentence_embedding_knows_meaning():
    texts = ["a doctor who treats children", "car", "", "paediatrician", "automobile"]
    vectors = sentences.encode(resolve("jced").sentence_model, texts)
    likeness = vectors @ vectors.T - np.eye(5)
    assert likeness[[0, 1]].argmax(axis=1).tolist() == [3, 4]


@pytest.mark.neural
def test_a_rows_vectors_do_not_depend_on_its_batch(dirty):
    joint = JointRepresentation(dirty, GROUPS, resolve("jced"), seed=0)
    unseen = pl.DataFrame([("1e999", "東京", "", "x" * 5000)], dirty.schema, orient="row")
    whole, some = joint.cell_vectors(dirty), joint.cell_vectors(pl.concat([unseen, dirty[40:45]]))
    for name, vectors in some.items():
        assert np.isfinite(vectors).all()
        assert vectors[1:] == pytest.approx(whole[name][40:45], abs=1e-4)


@pytest.mark.neural
def test_attention_singles_out_a_common_value_in_the_wrong_row(clean):
    row = clean["city"].to_list().index("Denver")
    table = clean.with_columns(clean["city"].clone().scatter(row, "Austin"))
    vectors = JointRepresentation(table, GROUPS, resolve("jced"), seed=0).cell_vectors(table)
    assert vectors["city"][:, -1].argmax() == row
