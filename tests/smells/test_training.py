import numpy as np
import polars as pl
import pytest

from cellsift.smells.semantic import network
from cellsift.weights import path_of


def test_the_shipped_weights_are_small():
    assert path_of("smells").stat().st_size < 3_000_000


@pytest.mark.neural
def test_numpy_runs_the_network_that_torch_trained(tmp_path, monkeypatch):
    from training.smells.building import train
    from training.smells.corpus import read_corpus
    from training.smells.examples import example_of
    from training.smells.network import Network, arrays_of, batch_of, vocabularies_of
    from training.smells.tables import make_table

    trees = ["oak", "elm", "ash", "fir"] * 5
    pl.DataFrame({"tree": trees, "kind": trees}).write_parquet(tmp_path / "trees.parquet")
    corpus = read_corpus([tmp_path / "trees.parquet"])
    examples = [example_of(make_table(seed, corpus)) for seed in range(8)]
    vocabularies = vocabularies_of(examples)
    batch = batch_of(examples, vocabularies)
    trained = [Network(vocabularies, batch) for _ in range(2)]
    for member in trained:
        train(member, [batch], epochs=30)
    arrays = arrays_of(trained)
    monkeypatch.setattr(network, "load_weights", lambda _: arrays)
    monkeypatch.setattr(network, "_members", network._members.__wrapped__)

    outputs = [[logits.detach() for logits in member(batch)] for member in trained]
    roles = np.mean([together.softmax(1) for _, together, _ in outputs], axis=0)
    links = np.mean([linked.sigmoid() for *_, linked in outputs], axis=0)
    readings = [network.read_columns(example.descriptions) for example in examples]
    linked = [r.links(e.pairs) for r, e in zip(readings, examples, strict=True) if e.pairs]
    np.testing.assert_allclose(np.vstack([r.roles for r in readings]), roles, atol=0.02)
    np.testing.assert_allclose(np.concatenate(linked), links, atol=0.02)
