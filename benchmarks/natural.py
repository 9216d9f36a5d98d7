"""Each check's hits and other flags on errors that people really made.

    python -m benchmarks.natural DATA/natural [--part studied] [--show other missed] [--check NAME]

A third of the repositories is set aside: it was not read while the checks were written.
"""

import argparse
import csv
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import polars as pl

from cellsift import scan
from cellsift.checks.running import all_checks, batch_violations, table_violations
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.tables.reading import read_table

FEWEST_EVIDENT = 5
Flag = tuple[int, str, str, str]
"""Row, column, the check or kind, and what was said."""


def tables_in(folder: Path, part: str) -> list[Path]:
    with (folder / "sources.csv").open(encoding="utf-8") as file:
        sources = list(csv.DictReader(file))
    shuffled = sorted({each["repo"] for each in sources}, key=lambda at: zlib.crc32(at.encode()))
    aside = {each["name"]: each["repo"] in shuffled[::3] for each in sources}
    return [folder / name for name in aside if part in ("all", ("studied", "aside")[aside[name]])]


def flags_of_checks(cells: pl.DataFrame, names: list[str]) -> list[Flag]:
    """What these checks flag alone, with no network."""
    headers, cells = cells.columns, cells.clone()
    cells.columns = [str(at) for at in range(cells.width)]
    profile, flags = TableProfile(cells, headers), []
    columns = [Column(each.cells, each) for each in profile.columns]
    for name in names:
        rules = list(all_checks()[name](profile))
        for each in (*batch_violations(rules, columns), *table_violations(rules, cells)):
            for row, place in zip(each.rows.tolist(), each.places.tolist(), strict=True):
                if (found := each.found[place]).strength >= 0.5:
                    said = f"{found.strength:.2f} {found.reason} -> {found.expected!r}"
                    flags.append((row, each.rule.column.name, name, said))
    return flags


def flags_of_scan(path: Path) -> list[Flag]:
    said = pl.format("{} {} -> {}", "probability", "reason", pl.col("suggestion").fill_null("?"))
    return scan(path).errors.drop_nulls("column").select("row", "column", "kind", said).rows()


def judge(folder: Path, args: argparse.Namespace, counts: dict[str, Counter[str]]) -> list[float]:
    """Recall, precision and F1 over distinct values; nothing for a table with few errors."""
    cells = read_table(folder / "dirty.csv").cells
    with (folder / "errors.csv").open(encoding="utf-8") as file:
        errors = {(int(each["row"]), each["column"]): each for each in csv.DictReader(file)}
    if args.check is None:
        flags = flags_of_scan(folder / "dirty.csv")
    else:
        flags = flags_of_checks(cells, args.check or list(all_checks()))
    seen: dict[str, set[tuple[str, str]]] = {"known": set(), "other": set()}
    lines = defaultdict(list)
    by_check = {
        (check, "known" if (row, name) in errors else "other", name, cells[row, name]): (row, said)
        for row, name, check, said in flags
    }
    for (check, verdict, name, value), (row, said) in by_check.items():
        seen[verdict].add((name, value))
        counts[check][verdict] += 1
        lines[verdict].append(f"{check} {name}[{row}] {value[:80]!r}: {said}")
    evident = {
        (name, cells[row, name]): each
        for (row, name), each in errors.items()
        if each["class"] == "evident"
    }
    for (name, value), each in evident.items():
        is_found = (name, value) in seen["known"]
        counts[f"(evident {each['kind']}: found, missed)"]["known" if is_found else "other"] += 1
        if not is_found:
            where = f"{each['kind']} {name}[{each['row']}]"
            lines["missed"].append(f"{where} {value[:80]!r}: {each['evidence']}")
    found, known, others = len(seen["known"] & evident.keys()), *map(len, seen.values())
    print(f"{folder.name:28} {found:3} of {len(evident):3} evident, {others:4} other values")
    for verdict in args.show:
        for line in lines[verdict][: args.most]:
            print(f"    {verdict} {line}")
    if len(evident) < FEWEST_EVIDENT:
        return []
    recall, precision = found / len(evident), known / max(known + others, 1)
    return [recall, precision, 2 * precision * recall / (precision + recall or 1)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.natural", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("studied", "aside", "all"), default="studied")
    parser.add_argument("--only", default="*", help="a pattern for the tables' names")
    parser.add_argument("--check", nargs="*", help="run only these checks, or all, and no network")
    parser.add_argument("--show", nargs="*", choices=("known", "other", "missed"), default=[])
    parser.add_argument("--most", type=int, default=15, help="lines shown for each table")
    args = parser.parse_args()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    folders = [each for each in tables_in(args.folder, args.part) if each.match(args.only)]
    scores = [score for folder in folders if (score := judge(folder, args, counts))]
    for check, count in sorted(counts.items()):
        print(f"{check:50} {count['known']:5} known {count['other']:5} other")
    if scores:
        print(
            "recall {:.3f}, precision {:.3f}, F1 {:.3f}".format(
                *map(mean, zip(*scores, strict=True))
            )
        )


if __name__ == "__main__":
    main()
