"""Rewrites the tables of a Markdown page, between `<!-- table: NAME -->` and `<!-- end -->`."""

import re
from pathlib import Path

from benchmarks.experiments.summary import Summary
from benchmarks.experiments.tables import TABLES
from cellsift.support.atomic import atomic_path

_MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def rewrite(page: Path, summary: Summary) -> None:
    def fill(match: re.Match[str]) -> str:
        header, *rows = TABLES[match[2]](summary)
        lines = (
            f"| {' | '.join(map(str, row))} |\n" for row in (header, ["---"] * len(header), *rows)
        )
        return f"{match[1]}{''.join(lines)}{match[3]}"

    text = _MARKED.sub(fill, page.read_text(encoding="utf-8"))
    with atomic_path(page) as draft:
        draft.write_text(text, encoding="utf-8")
