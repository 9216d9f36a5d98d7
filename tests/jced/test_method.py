import sys

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cellsift
from cellsift.errors import UnavailableError, UsageError
from cellsift.method import METHODS, STRATEGIES, Method, resolve


@pytest.mark.parametrize(
    ("text", "setting", "expected"),
    [
        ("jced,-word2vec", "representation", ("sentence", "numbers", "attention")),
        ("jced,-representation", "representation", ()),
        ("jced,-grouping", "grouping", ()),
        ("jced, grouping = pearson", "grouping", ("pearson",)),
        ("jced,-dbscan", "clustering", "none"),
        ("jced,-sampling", "sampling", "random"),
        ("jced,-propensity", "propensity", False),
        ("jced,reranker_model=models/a%2Cb", "reranker_model", "models/a,b"),
        ("default,+word2vec,+sentence", "representation", ("evidence", "sentence", "word2vec")),
        ("default,+reranked_pair", "sampling", "reranked_pair"),
    ],
)
def test_a_change_touches_one_setting(text, setting, expected):
    base = METHODS[text.partition(",")[0]]
    assert vars(resolve(text)) == vars(base) | {setting: expected}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    grouping=st.sets(st.sampled_from(STRATEGIES["grouping"])),
    representation=st.sets(st.sampled_from(STRATEGIES["representation"])),
    clustering=st.sampled_from(STRATEGIES["clustering"]),
    sampling=st.sampled_from(STRATEGIES["sampling"]),
    classifier=st.sampled_from(STRATEGIES["classifier"]),
    propensity=st.booleans(),
    reranker_model=st.text("a/,%=2C+-", min_size=1),
)
def test_a_method_survives_its_text_form(**chosen):
    needs_evidence = chosen["classifier"] == "pretrained" or chosen["clustering"] == "patterns"
    assume("evidence" in chosen["representation"] or not needs_evidence)
    method = Method(**chosen)
    assert resolve(str(method)) == method


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("JCED", "Did you mean 'jced'"),
        ("jced,clustering=k-means", "Did you mean 'kmeans'"),
        ("jced,-w2v", "no method part 'w2v'"),
        ("jced,kmeans", "STAGE=STRATEGY"),
        ("+sentence", r"default,\+sentence"),
        ("jced,-classifier", "-propensity switches"),
        ("jced,classifier=pretrained", r"Add \+evidence"),
        ("jced,sentence_model=", "name on the model hub"),
        (5, "must be text"),
    ],
)
def test_a_bad_method_names_the_mend(text, message):
    with pytest.raises(UsageError, match=message):
        cellsift.Detector(text)


@pytest.mark.parametrize(
    "method",
    [
        "jced",
        "jced,-word2vec,sentence_model=never/loaded",
        "default,clustering=kmeans",
        "default,grouping=random_forest",
        "default,+reranked_pair,reranker_model=never/loaded",
    ],
)
def test_a_missing_extra_gives_the_install_command(method, dirty, monkeypatch):
    for module in ("gensim.models", "sentence_transformers", "sklearn.cluster", "sklearn.ensemble"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UnavailableError, match=r'pip install "\.\[(neural|word2vec)\]"'):
        cellsift.Detector(method).fit(dirty).ask()
