"""The real models, through the API and the commands."""

import io
import json

import numpy as np
import polars as pl
import pytest

import cellsift
from cellsift.cli import main
from cellsift.errors import CellsiftError
from cellsift.evaluation import evaluate
from cellsift.method import STRATEGIES, resolve

pytestmark = pytest.mark.neural

ALTERNATIVES = [
    *(
        f"jced,{stage}={name}"
        for stage in ("grouping", "clustering", "sampling")
        for name in STRATEGIES[stage]
        if name != "patterns"
    ),
    *(
        f"jced,-{part}"
        for part in ("grouping", "sentence", "word2vec", "numbers", "attention", "propensity")
    ),
    "jced,+evidence,classifier=pretrained",
    *(f"default,+{part}" for part in ("sentence", "word2vec", "reranked_pair", "dbscan")),
]


@pytest.mark.parametrize("method", dict.fromkeys(str(resolve(each)) for each in ALTERNATIVES))
def test_every_alternative_learns_a_labelled_fault(method, dirty, clean):
    detector = cellsift.Detector(method).fit(dirty)
    truth = (dirty != clean).to_numpy()
    for row in (0, 5, 1, 2):
        detector.label(row, errors=["weight"] * int(truth[row].any()))
    assert detector.ask() not in (None, 0, 5, 1, 2)
    chances = detector.probabilities()[6:]
    assert chances[truth[6:]].mean() > chances[~truth[6:]].mean() + 0.4


@pytest.mark.parametrize("method", ["jced,-representation", "default,classifier=weighted"])
def test_with_no_embedding_a_label_still_reaches_equal_cells(method, dirty):
    detector = cellsift.Detector(method).fit(dirty)
    for row in range(10):
        detector.label(row, errors=["status"] * (dirty["status"][row] == "open"))
    flagged = detector.detect().errors.filter(column="status")
    assert flagged["value"].to_list() == ["open"] * (dirty["status"] == "open").sum()


def test_a_run_repeats_and_a_saved_model_judges_alike(dirty, clean, tmp_path):
    first, second = cellsift.Detector("jced", seed=3), cellsift.Detector("jced", seed=3)
    for detector in (first, second):
        (score,) = evaluate(dirty, clean, [9], detector)
        assert (score.labels, score.f1 > 0.8) == (9, True)
    assert list(first.labels) == list(second.labels)
    first.save(tmp_path / "model")
    loaded = cellsift.Detector.load(tmp_path / "model")
    assert loaded.ask() == first.ask()
    assert loaded.probabilities() == pytest.approx(first.probabilities(), abs=1e-4)
    assert "77 kg" in loaded.detect(dirty[:1].with_columns(weight=pl.lit("77 kg"))).errors["value"]


@pytest.mark.parametrize(
    "columns",
    [
        {"a": ["x"]},
        {"a": [""] * 30, "b": ["same"] * 30},
        {"n": ["1", "nan", "-1e308", "1e308"] * 5},
    ],
)
def test_degenerate_tables_can_be_labelled_to_the_end(columns):
    table = pl.DataFrame(columns)
    detector = cellsift.Detector("jced").fit(table)
    assert np.isfinite(detector.probabilities()).all()
    while (row := detector.ask()) is not None:
        detector.label(row)
    assert len(detector.labels) == table.height


def test_every_command_takes_the_method(dirty, clean, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    dirty.write_csv("t.csv")
    clean.write_csv("clean.csv")
    monkeypatch.setattr("sys.stdin", io.StringIO("\no 2\nweight = 1\n\nq\n"))
    for command in (
        "label t.csv --terminal",
        "scan t.csv -o found.json",
        "fit t.csv -o model",
        "fix t.csv -o fixed.csv",
        "evaluate t.csv clean.csv --labels 5",
    ):
        assert main([*command.split(), "--method", "jced"]) == 0, capsys.readouterr().err
    assert main(["scan", "t.csv", "--model", "model", "-o", "again.json"]) == 0
    assert cellsift.Detector.load("model").method == resolve("jced")
    assert pl.read_csv("fixed.csv", infer_schema=False)["weight"][0] == "1"
    for name in ("found.json", "again.json"):
        errors = json.loads((tmp_path / name).read_text())["errors"]
        assert {(5, "weight"), (10, "weight")} <= {(e["row"], e["column"]) for e in errors}


@pytest.mark.parametrize("setting", ["sentence_model", "reranker_model"])
def test_a_model_that_cannot_be_had_is_named(setting, dirty, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for model, message in (
        ("nobody/nothing", "Cannot get the model 'nobody/nothing'"),
        (tmp_path, "Name a folder that holds a whole model"),
    ):
        with pytest.raises(CellsiftError, match=message):
            cellsift.Detector(f"default,+sentence,+reranked_pair,{setting}={model}").fit(
                dirty
            ).ask()


def test_a_reranker_that_would_score_at_random_is_refused(dirty):
    method = f"jced,reranker_model={resolve('jced').sentence_model}"
    with pytest.raises(CellsiftError, match="a cross-encoder, such as"):
        cellsift.Detector(method).fit(dirty).ask()
