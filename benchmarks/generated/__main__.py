"""Write generated tables: dirty.csv, clean.csv and errors.csv in a folder each."""

import argparse
from pathlib import Path

from benchmarks.generated.orders import write_orders, write_wide
from benchmarks.generated.rules import write_rule_tables


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.generated", description=__doc__)
    tables = parser.add_subparsers(dest="tables", required=True)
    orders = tables.add_parser("orders", help="15 columns with 1%% of cells wrong, at any size")
    orders.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    orders.add_argument("--no-clean", action="store_true", help="halve the disk space")
    rules = tables.add_parser("rules", help="six business tables that break six kinds of rule")
    wide = tables.add_parser("wide", help="1,000 rows of many columns; dirty.csv alone")
    wide.add_argument("--columns", type=int, default=1200)
    for subparser in (orders, rules, wide):
        subparser.add_argument("out", type=Path)
        subparser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    if args.tables == "rules":
        print(*write_rule_tables(args.out, args.seed), sep="\n")
        return
    if args.tables == "wide":
        print(write_wide(args.out / f"wide{args.columns}", args.columns, seed=args.seed))
        return
    for rows in args.rows:
        print(write_orders(args.out / str(rows), rows, args.seed, clean_copy=not args.no_clean))


main()
