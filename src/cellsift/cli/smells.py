"""`cellsift smells`: build, train and evaluate the BERT smell classifiers."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.cli.console import note, say
from cellsift.cli.options import add_reader_options, reader_options, whole_number
from cellsift.cli.progress import showing_progress

if TYPE_CHECKING:
    from cellsift.smells.bert import Scores


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "smells",
        help="train BERT to find split and multiple values",
        description="Train BERT classifiers for 'scan --smell-model'. Needs the neural extra.",
    )
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    _add_build(steps)
    _add_train(steps)
    _add_evaluate(steps)


def _add_step(steps: Any, name: str, summary: str, run: Any) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = steps.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        # An option left out is absent, so the library's default stands.
        argument_default=argparse.SUPPRESS,
    )
    parser.set_defaults(run=run)
    return parser


def _add_build(steps: Any) -> None:
    parser = _add_step(steps, "build", "build a meta-dataset for each smell", _build)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="DATASET", help="the folder to write")
    add("--tables", metavar="DIR", help="your own tables, used beside Faker's")
    add("--sdv", action="store_true", help="grow your short tables to --rows rows with SDV")
    add("--labelled", metavar="DIR", help="use only the finished tables in DIR/split, DIR/multiple")
    add("--records", type=whole_number, metavar="N", help="for each smell (default: 5000)")
    add("--rows", type=whole_number, metavar="N", help="of each base table (default: 1000)")
    add("--seed", type=whole_number, metavar="N", help="(default: 0)")
    add_reader_options(parser)


def _add_train(steps: Any) -> None:
    add = _add_step(steps, "train", "fine-tune a classifier for each smell", _train).add_argument
    add("dataset", metavar="DATASET", help="the folder that 'build' wrote")
    add("-o", "--output", required=True, metavar="MODEL", help="the folder to write")
    add(
        "--base-model",
        metavar="NAME",
        help="a Hugging Face name or a folder (default: google-bert/bert-base-uncased)",
    )
    add(
        "--hold-out",
        choices=("records", "tables"),
        help="validate on a fifth of the records, or of the whole tables (default: records)",
    )
    add("--epochs", type=whole_number, metavar="N", help="(default: 2)")
    add("--batch-size", type=whole_number, metavar="N", help="(default: 32)")
    add("--learning-rate", type=float, metavar="RATE", help="AdamW's peak (default: 5e-5)")
    add("--seed", type=whole_number, metavar="N", help="(default: 0)")


def _add_evaluate(steps: Any) -> None:
    parser = _add_step(steps, "evaluate", "score trained classifiers", _evaluate)
    parser.add_argument("model", metavar="MODEL", help="the folder that 'train' wrote")
    parser.add_argument(
        "data", metavar="DATA", help="a folder that 'build' wrote, or tables with a labels.json"
    )
    add_reader_options(parser)


def _build(args: argparse.Namespace) -> int:
    from cellsift.smells.bert import build

    options = _given(args, "tables", "labelled", "sdv", "records", "rows", "seed")
    with showing_progress():
        datasets = build(args.output, **options, **reader_options(args))
    for kind, records in datasets.items():
        tables = records["table"].n_unique()
        say(f"{kind}: {records.height:,} records from {tables} tables, half of them smelly")
    note(f"Wrote the meta-datasets to {args.output}.")
    return 0


def _train(args: argparse.Namespace) -> int:
    from cellsift.smells.bert import Settings, train
    from cellsift.smells.bert.training import PLOTS

    names = ("base_model", "hold_out", "epochs", "batch_size", "learning_rate", "seed")
    settings = Settings(**_given(args, *names))
    with showing_progress():
        trained = train(args.dataset, args.output, settings)
    _say_scores({kind: one.scores for kind, one in trained.items()})
    if settings.hold_out == "tables":
        for kind, one in trained.items():
            note(f"Held out for {kind}: {', '.join(one.held_out_tables)}.")
    else:
        note("These records share headers with the training. --hold-out tables is the harder test.")
    note(f"Wrote the model to {args.output}; the plots are in {Path(args.output, PLOTS)}.")
    return 0


def _evaluate(args: argparse.Namespace) -> int:
    from cellsift.smells.bert import evaluate

    with showing_progress():
        scores = evaluate(args.model, args.data, **reader_options(args))
    _say_scores(scores)
    return 0


def _say_scores(scores: dict[str, "Scores"]) -> None:
    from cellsift.smells.bert.scores import score_lines

    for line in score_lines(scores):
        say(line)


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if name in args}
