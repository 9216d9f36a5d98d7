"""The options that commands share. One left out is None, so a saved value can stand."""

import argparse
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cellsift.detector import Detector

SOURCE_HELP = "a file, - for standard input, or a database URL"

_READER_OPTIONS = ("encoding", "separator", "header_row", "sheet", "table", "query")
_DETECTOR_OPTIONS = ("method", "seed", "threshold", "ignore", "accept", "smell_model", "rules")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t"}


def add_reader_options(parser: argparse.ArgumentParser) -> Any:
    """Add the options for reading files, and return their group."""
    reading = parser.add_argument_group("reading")
    reading.add_argument("--encoding", metavar="NAME", help="of a text file (default: utf-8)")
    reading.add_argument(
        "--separator",
        type=lambda text: _SEPARATOR_NAMES.get(text, text),
        metavar="CHAR",
        help="between fields, such as ';' or tab (default: detected)",
    )
    reading.add_argument(
        "--header-row",
        type=whole_number,
        metavar="N",
        help="the row that holds the column names; 0 for none (default: detected)",
    )
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    return reading


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Add the reading and detection options. They are stored under their keywords' names.

    `--table` is stored as `args.table`, so call the positional argument something else.
    """
    reading = add_reader_options(parser)
    reading.add_argument("--table", metavar="NAME", help="the table to read from a database URL")
    reading.add_argument("--query", metavar="SQL", help="a query to read from a database URL")

    detection = parser.add_argument_group("detection")
    detection.add_argument(
        "--method",
        metavar="NAME",
        help="default or jced, with any changes after it, as in jced,clustering=kmeans",
    )
    detection.add_argument("--seed", type=whole_number, metavar="N", help="(default: 0)")
    detection.add_argument(
        "--threshold",
        type=fraction,
        metavar="P",
        help="flag a cell from this probability up (default: 0.5)",
    )
    detection.add_argument(
        "--ignore",
        action="append",
        metavar="NAME",
        help="leave out a column, or a kind of error or smell; repeat for more",
    )
    detection.add_argument(
        "--accept",
        action=_AcceptValue,
        metavar="COLUMN=VALUE",
        help="a value that is right in that column; repeat for more",
    )
    detection.add_argument(
        "--rules", metavar="FILE", help="add a file's rules to those learned, and use its options"
    )


def add_labels_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels-file", metavar="FILE", help="where labels live (default: TABLE.labels.jsonl)"
    )


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="MODEL",
        help="judge by what 'fit' saved; its threshold, ignored names and accepted values stand",
    )


def add_smell_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--smell-model",
        metavar="DIR",
        help="find split and multiple values with what 'smells train' saved",
    )


def read_rules_option(args: argparse.Namespace) -> None:
    """Read the file in `--rules` once, as `args.rule_set`. Its options yield to those given."""
    args.rule_set = None
    if getattr(args, "rules", None) is not None:
        from cellsift.rules.reading import read_rules

        args.rule_set = read_rules(args.rules)
        labels_file = args.rule_set.options.get("labels_file")
        if getattr(args, "labels_file", "") is None and getattr(args, "model", None) is None:
            args.labels_file, args.labels_may_be_new = labels_file, True


def reader_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `read_table`, `Detector.fit` and `Detector.detect`."""
    given, rules = _given(args, _READER_OPTIONS), getattr(args, "rule_set", None)
    return rules.reader_options(given) if rules else given


def detector_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `Detector` that the command line gave."""
    return _given(args, _DETECTOR_OPTIONS)


def detector_from(args: argparse.Namespace) -> "Detector":
    """A detector that is not fitted yet."""
    from cellsift.detector import Detector

    return Detector(**detector_options(args) | _given_rules(args))


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number, 0 or more")
    return int(text)


def fraction(text: str) -> float:
    """A number from 0 to 1, which may be written as a percentage."""
    problem = argparse.ArgumentTypeError(f"'{text}' is not a number from 0 to 1, such as 0.01")
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise problem from None
    if not 0 <= number <= 1:
        raise problem
    return number


def _given_rules(args: argparse.Namespace) -> dict[str, Any]:
    return {"rules": args.rule_set} if getattr(args, "rule_set", None) else {}


def _given(args: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


class _AcceptValue(argparse.Action):
    """Gathers each COLUMN=VALUE into a dict of lists."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        column, equals, value = values.partition("=")
        if not equals:
            raise argparse.ArgumentError(self, f"'{values}' is not COLUMN=VALUE, as in city=Ely")
        accepted = getattr(namespace, self.dest) or {}
        accepted.setdefault(column, []).append(value)
        setattr(namespace, self.dest, accepted)
