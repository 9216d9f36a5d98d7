"""A method: one strategy for each stage of the pipeline, held as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    grouping: tuple[str, ...] = ("dependencies", "distance_correlation")
    representation: tuple[str, ...] = ("evidence",)
    clustering: str = "patterns"
    sampling: str = "expected_gain"
    classifier: str = "pretrained"
    propensity: bool = True
    sentence_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"


METHODS = {
    "default": Method(),
    "jced": Method(
        grouping=("distance_correlation",),
        representation=("sentence", "word2vec", "numbers", "attention"),
        clustering="dbscan",
        sampling="reranked_pair",
        classifier="weighted",
    ),
}
