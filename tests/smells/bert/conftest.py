import pytest

from cellsift.smells.bert import Settings, build, train


@pytest.fixture(scope="session")
def tiny_bert():
    return "google/bert_uncased_L-2_H-128_A-2"


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    build(folder, records=2000, rows=100)
    return folder


@pytest.fixture(scope="session")
def trained(dataset, tiny_bert, tmp_path_factory):
    """The folder of a model trained once for all tests, and what `train` returned."""
    folder = tmp_path_factory.mktemp("model")
    return folder, train(dataset, folder, Settings(tiny_bert, epochs=3, learning_rate=1e-3))
