import json
import shutil

import polars as pl
import pytest

import cellsift
from cellsift.cli import main
from cellsift.errors import SavedFileError, UnavailableError, UsageError
from cellsift.smells.bert import Scores, Settings, build, evaluate, judge_columns, train
from cellsift.smells.bert.classifier import Classifier
from cellsift.support.hub import best_device

pytestmark = pytest.mark.neural

GUESTS = pl.DataFrame(
    {
        "birth_date_day": ["21", "14", "17", "30"],
        # The same values, so only the header tells the two apart. A header that smelly ones begin
        # with, such as "email", has too few records here: the seed or the rounding would decide it.
        "quantity": ["21", "14", "17", "30"],
        "details": ["Ann Lee | 34 | open", "Bo Stone | 51 | paid", "Cy Hill | 8 | paid", ""],
        "empty": [""] * 4,
    }
)


@pytest.fixture
def model(trained):
    return trained[0]


@pytest.fixture
def model_copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "copy")


def test_both_classifiers_learn(trained):
    for one in trained[1].values():
        assert one.scores.count == 400
        assert one.scores.f1 > 0.9
        assert one.curve[-1].epoch == 3
        assert one.curve[-1].validation_loss < one.curve[0].validation_loss / 2
        assert one.device == best_device()


def test_the_folder_holds_the_report_and_no_pickle(trained):
    folder, results = trained
    suffixes = {path.suffix for path in folder.rglob("*") if path.is_file()}
    assert suffixes == {".json", ".png", ".safetensors"}
    report = json.loads((folder / "report.json").read_text())
    assert report["split_value"]["scores"]["f1"] == results["split_value"].scores.f1


def test_the_saved_model_is_scored_without_its_training_records(trained, dataset):
    folder, results = trained
    assert evaluate(folder, dataset) == {kind: one.scores for kind, one in results.items()}


def has_learned(judged):
    """An untrained head gives about 0.5, on either side by chance."""
    smelly = {"split_value": "birth_date_day", "multiple_value": "details"}
    return all(judged[k][name] > 0.8 and judged[k]["quantity"] < 0.2 for k, name in smelly.items())


def test_a_model_that_has_not_learned_misjudges_the_columns(dataset, tiny_bert, tmp_path):
    train(dataset, tmp_path, Settings(tiny_bert, epochs=1, learning_rate=1e-12))
    assert not has_learned(judge_columns(GUESTS, tmp_path))


def test_columns_are_judged(model):
    judged = judge_columns(GUESTS, model)
    assert has_learned(judged), judged
    assert judged["split_value"]["empty"] == judged["multiple_value"]["empty"] == 0
    assert judge_columns(GUESTS.clear(), model)["split_value"] == dict.fromkeys(GUESTS.columns, 0)


def test_typed_frames_and_files_are_judged_as_their_text(model, tmp_path):
    GUESTS.write_csv(tmp_path / "guests.csv")
    for table in (GUESTS.cast({"birth_date_day": pl.Int64}), tmp_path / "guests.csv"):
        assert judge_columns(table, model) == judge_columns(GUESTS, model)


def test_scan_reports_the_classifiers_verdict(model):
    smells = cellsift.scan(GUESTS, smell_model=model).smells.filter(kind="multiple_value")
    found = {columns[0]: chance for columns, chance in smells["columns", "probability"].rows()}
    expected = judge_columns(GUESTS, model)["multiple_value"]["details"]
    assert found == {"details": pytest.approx(expected, abs=0.01)}


def test_long_records_are_cut_and_padding_changes_nothing(model):
    classifier = Classifier.load(model / "split_value")
    texts = ["note: " + "word " * 500, "day: 4"]
    assert len(classifier.encode(texts)[0]) == 128
    alone = classifier.probabilities(texts[1:])[0]
    assert classifier.probabilities(texts)[1] == pytest.approx(alone, abs=0.02)


def test_labelled_tables_are_scored_by_column(model, tmp_path):
    GUESTS.write_csv(tmp_path / "guests.csv")
    label = {"split": [], "multiple": ["details", "empty"], "unsure": ["birth_date_day"]}
    (tmp_path / "labels.json").write_text(json.dumps({"guests": label}))
    assert evaluate(model, tmp_path)["multiple_value"] == Scores(1, 0, 1, 1)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"other": {}}, "names the table 'other'"),
        ({"guests": {"multiple": ["Details"]}}, "names the column 'Details'"),
        ({"guests": {"split": ["birth_date_day"]}}, "must look like"),
        ([], "must look like"),
    ],
)
def test_labels_that_do_not_fit_are_explained(model, tmp_path, labels, message):
    GUESTS.write_csv(tmp_path / "guests.csv")
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    with pytest.raises(SavedFileError, match=message):
        evaluate(model, tmp_path)


def test_the_same_seed_trains_the_same_weights(tmp_path, tiny_bert):
    if best_device() != "cpu":
        pytest.skip("GPU kernels need not be deterministic")
    build(tmp_path, rows=5, records=40)
    runs = [train(tmp_path, tmp_path / name, Settings(tiny_bert)) for name in "ab"]
    assert runs[0] == runs[1]


def test_a_failed_training_keeps_the_earlier_model(dataset, model_copy, tiny_bert):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in model_copy.rglob("*")}

    before = contents()
    with pytest.raises(UsageError, match="diverged"):
        train(dataset, model_copy, Settings(tiny_bert, learning_rate=1e30))
    assert contents() == before


def test_a_full_gpu_is_explained(dataset, tmp_path, monkeypatch, tiny_bert):
    import torch

    def run_out(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Classifier, "logits", run_out)
    with pytest.raises(UsageError, match="Lower --batch-size"):
        train(dataset, tmp_path, Settings(tiny_bert))


def test_cut_off_weights_are_explained(model_copy):
    weights = model_copy / "split_value" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(UnavailableError, match="Cannot load a model from"):
        judge_columns(GUESTS, model_copy)


def test_weights_without_the_head_are_refused(model_copy):
    from safetensors.numpy import load, save_file

    path = model_copy / "split_value" / "model.safetensors"
    weights = load(path.read_bytes())
    del weights["classifier.weight"]
    save_file(weights, path)
    with pytest.raises(SavedFileError, match="not those of a trained"):
        judge_columns(GUESTS, model_copy)


def test_a_base_model_without_its_tokenizer_is_refused(model_copy):
    (model_copy / "split_value" / "tokenizer.json").unlink()
    with pytest.raises(UnavailableError, match="Cannot load a model from"):
        Classifier.pretrained(model_copy / "split_value")


def test_the_three_commands(tmp_path, monkeypatch, capsys, tiny_bert):
    monkeypatch.chdir(tmp_path)
    assert main(["smells", "build", "-o", "data", "--rows", "5", "--records", "300"]) == 0
    assert "split_value: 300 records from 22 tables" in capsys.readouterr().out
    options = ["--base-model", tiny_bert, "--epochs", "1", "--hold-out", "tables"]
    assert main(["smells", "train", "data", "-o", "model", *options]) == 0
    training = capsys.readouterr()
    assert training.out.split()[:4] == ["accuracy", "precision", "recall", "F1"]
    assert "Held out for split_value: " in training.err
    assert main(["smells", "evaluate", "model", "data"]) == 0
    assert capsys.readouterr().out == training.out
    assert main(["smells", "evaluate", "model", "."]) == 2
    assert "holds nothing to evaluate on" in capsys.readouterr().err
