import numpy as np
import polars as pl
import pytest

from cellsift.method import resolve
from cellsift.sampling import reranker
from cellsift.sampling.clustering import cluster
from cellsift.sampling.pairs import RerankedPairs
from cellsift.sampling.pool import Pool
from cellsift.sampling.published import build_sampler

CLUSTERINGS = ("dbscan", "kmeans", "meanshift", "spectral", "autoencoder")


@pytest.fixture
def pool():
    """Points on a line: a cluster of 21 around 0, one of 11 around 100, and a lone point."""
    points = np.array([*range(-10, 10), 30, *range(95, 105), 120, 500], float)
    clusters = np.repeat([0, 1, 2], [21, 11, 1])
    return Pool(pl.DataFrame({"x": points}).cast(pl.String), points[:, None], clusters)


@pytest.fixture(autouse=True)
def reranker_of_numbers(request, monkeypatch):
    def similarities(name, pairs):
        return np.array([-abs(float(left) - float(right)) for left, right in pairs])

    if "neural" not in request.keywords:
        monkeypatch.setattr(reranker, "similarities", similarities)


def ask(sampler, pool, count):
    labelled, rows = np.zeros(len(pool.clusters), bool), []
    for _ in range(count):
        rows.append(sampler.choose(labelled, ~labelled, gains=None))
        labelled[rows[-1]] = True
    return rows


def test_each_round_takes_a_typical_and_an_outlying_row_of_one_cluster(pool):
    rows = ask(RerankedPairs(pool, "model"), pool, 4)
    assert pool.vectors[rows, 0].tolist()[:2] == [1, 30]
    assert pool.clusters[rows].tolist() == [0, 0, 1, 1]
    assert pool.vectors[rows[3], 0] == 120


@pytest.mark.parametrize("count", [1, 5, 7])
def test_an_odd_budget_ends_on_half_a_pair(pool, count):
    rows = ask(RerankedPairs(pool, "model"), pool, count)
    assert len(set(rows)) == count
    assert rows == ask(RerankedPairs(pool, "model"), pool, count + 1)[:count]
    assert (np.bincount(pool.clusters[rows]) % 2).sum() == 1


def test_the_reranker_has_the_last_word(pool, monkeypatch):
    usual = ask(RerankedPairs(pool, "model"), pool, 1)
    monkeypatch.setattr(reranker, "similarities", lambda name, pairs: np.arange(len(pairs)))
    assert ask(RerankedPairs(pool, "model"), pool, 1) != usual


def test_labels_lower_a_clusters_score_and_compactness_raises_it():
    points = np.array([[-1.0], [1], [10], [20]])
    sampler = RerankedPairs(Pool(pl.DataFrame(), points, np.array([0, 0, 1, 1])), "model")
    assert sampler.cluster_scores(np.array([0, 0])).argmax() == 0
    assert sampler.cluster_scores(np.array([2, 0])).argmax() == 1


@pytest.mark.parametrize("name", ["reranked_pair", "heuristic", "random"])
def test_every_sampler_reaches_every_row_once(pool, name):
    sampler = build_sampler(pool, resolve(f"jced,sampling={name}"), seed=0)
    assert sorted(ask(sampler, pool, 33)) == list(range(33))


def test_the_heuristic_goes_from_the_centre_to_the_farthest(pool):
    sampler = build_sampler(pool, resolve("jced,sampling=heuristic"), seed=0)
    assert pool.vectors[ask(sampler, pool, 2), 0].tolist() == [30, 500]


@pytest.mark.neural
@pytest.mark.parametrize("name", CLUSTERINGS)
def test_every_clustering_keeps_distant_groups_apart(name):
    rng = np.random.default_rng(0)
    groups = np.repeat(range(3), 60)
    vectors = 8 * rng.normal(size=(3, 12))[groups] + rng.normal(size=(180, 12))
    clusters = cluster(vectors, name, seed=0)
    # DBSCAN's noise, cluster 0, holds the fringe of every group.
    dense = set(clusters) - ({0} if name == "dbscan" else set())
    members = [set(groups[clusters == each]) for each in dense]
    assert {frozenset(each) for each in members} == {frozenset({group}) for group in range(3)}


@pytest.mark.neural
def test_the_real_reranker_prefers_the_similar_row():
    anchor = "Denver, CO, 80202, open"
    pairs = [(anchor, "Rye bread, 2 kg"), (anchor, "Denver, CO, 80203, open")]
    unlike, alike = reranker.similarities(resolve("jced").reranker_model, pairs)
    assert alike > unlike
