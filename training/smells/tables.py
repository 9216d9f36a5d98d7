"""Whole training tables: smelly and plain columns together, under headers of every quality."""

import re
from dataclasses import replace

from training.smells.material import Corpus, Draw, Specimen
from training.smells.multiple import list_column, merged_column
from training.smells.plain import letters, plain_column, variables
from training.smells.split import lone_part, split_groups

_REAL_SHARE = 0.1
_NUMERIC = re.compile(r"\s*[-+]?[\d.,]+\s*")


def make_table(seed: int, corpus: Corpus) -> list[Specimen]:
    draw = Draw(seed, corpus)
    columns = _real(draw, corpus) if draw.chance(_REAL_SHARE) else _generated(draw, corpus)
    if draw.chance(0.2):
        draw.shuffle(columns)
    _spoil_headers(draw, columns)
    shouting = draw.chance(0.15)
    for column in columns:
        _spoil_cells(draw, column, shouting)
        values = [cell for cell in column.cells if cell.strip()][:20]
        if not values:
            column.role = "unsure"
        elif column.role == "other" and all(map(_NUMERIC.fullmatch, values)):
            column.role = "number"
    return columns


def _real(draw: Draw, corpus: Corpus) -> list[Specimen]:
    table = draw.choice(corpus.tables)
    first = draw.randrange(max(len(table) - 24, 1))
    return [_excerpt(draw, column, 250) for column in table[first : first + 25]]


def _excerpt(draw: Draw, column: Specimen, rows: int) -> Specimen:
    step = draw.randint(1, max(len(column.cells) // rows, 1))
    start = draw.randrange(max(len(column.cells) - rows * step, 1))
    return replace(column, cells=column.cells[start::step][:rows])


def _generated(draw: Draw, corpus: Corpus) -> list[Specimen]:
    blocks: list[list[Specimen]] = []
    for _ in range(draw.choice([0, 1, 1, 1, 2, 2, 3])):
        groups = split_groups(draw)
        if len(groups) == 2 and draw.chance(0.3):
            # As in "start date, end date, start time, end time".
            groups = [[column for pair in zip(*groups, strict=False) for column in pair]]
        elif len(groups) == 1 and groups[0][-1].role == "unit" and draw.chance(0.4):
            groups = [[column] for column in groups[0]]  # A unit is often far from its number.
        blocks += groups
    blocks += [[lone_part(draw)] for _ in range(draw.choice([0, 0, 1, 1, 2, 3]))]
    blocks += [[list_column(draw)] for _ in range(draw.choice([0, 0, 1, 1, 2]))]
    blocks += [[merged_column(draw)] for _ in range(draw.choice([0, 0, 1, 1, 2]))]
    for _ in range(draw.choice([1, 2, 3, 5, 7, 12])):
        if draw.chance(0.25):
            column = draw.choice(corpus.marked if draw.chance(0.4) else corpus.plain)
            blocks.append([_excerpt(draw, column, draw.rows)])
        elif draw.chance(0.04):
            blocks.append(variables(draw))
        elif draw.chance(0.1):
            kind = draw.pick("measure|count")  # Like numbers side by side are not coordinates.
            blocks.append([plain_column(draw, kind) for _ in range(draw.randint(2, 3))])
        else:
            blocks.append([plain_column(draw)])
    draw.shuffle(blocks)
    return [column for block in blocks for column in block]


def _spoil_headers(draw: Draw, columns: list[Specimen]) -> None:
    style = draw.random()
    stem = draw.pick("column|column|col|field|var|v|c|f|unnamed|x|attr|")
    prefix = letters(draw, draw.randint(1, 4))
    for position, column in enumerate(columns, 1):
        words = column.header.split()
        if style < 0.07:
            column.header = f"{stem}{position}"
        elif style < 0.09 or draw.chance(0.015):
            column.header = letters(draw, draw.randint(2, 6))
        elif style < 0.14:
            column.header = "".join(w[0] + re.sub("[aeiou]", "", w[1:])[:4] for w in words)
        elif style < 0.18:
            column.header = "".join(word[: draw.randint(3, 4)] for word in words)
        elif style < 0.23:
            column.header = "".join(words)[:10]  # What a shapefile keeps.
        elif style < 0.28:
            column.header = prefix + column.header


def _spoil_cells(draw: Draw, column: Specimen, shouting: bool) -> None:
    if shouting or draw.chance(0.05):
        column.cells = [cell.upper() for cell in column.cells]
    elif draw.chance(0.04):
        column.cells = [cell.lower() for cell in column.cells]
    if draw.chance(0.15) and column.role not in ("list", "merged"):
        column.cells = draw.sparse(column.cells, draw.choice([0.3, 0.8, 0.95]))
    elif draw.chance(0.2) and len(column.cells) > 30:
        column.cells = draw.sparse(column.cells, draw.choice([0.3, 0.5, 0.9]))
    if draw.chance(0.15) and len(column.cells) > 20:
        for row in draw.sample(range(len(column.cells)), 2):
            cell = column.cells[row]
            column.cells[row] = draw.choice(
                ["0", "TBD", "other", cell[:-1], f"{cell}x", f"{cell},"]
            )
