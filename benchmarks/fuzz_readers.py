"""Feed damaged files to the readers and writers. Anything but a CellsiftError is a fault.

python -m benchmarks.fuzz_readers [--seconds 600] [--seed 0]

Ctrl-C ends it early, with the counts so far.
"""

import argparse
import datetime
import gzip
import io
import random
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import xlsxwriter

from cellsift.errors import CellsiftError
from cellsift.tables.reading import read_table, source_name
from cellsift.tables.writing import changed_cells, write_copy

FIXTURES = Path(__file__).parent.parent / "tests" / "tables" / "files"
TOKENS = [
    *(bytes([code]) for code in b',;\t|"\n\r \0\xff{}[]:\\<>/#&=@?09-'),
    *[b'""', b"\r\n", b", ", b"\n\n", b"sep=;\n", b"\xef\xbb\xbf", b"\xff\xfe", "é".encode()],
    *[b"null", b"NaN", b"1e999", b"\\ud800", b"99999999999", b"XFD", b"<f>1</f>", b' t="e"'],
    *[b"Total", b' table:number-rows-repeated="3"', b' table:number-columns-repeated="0"'],
]
OPTIONS = {
    "encoding": [
        "cp1252",
        "utf-16",
        "utf-16-be",
        "utf-32",
        "utf-8-sig",
        "shift_jis",
        "utf-7",
        "latin-1",
    ],
    "separator": [",", ";", "tab", " ", "^", "]", "\\", "-", "\x01"],
    "header_row": [0, 1, 2, 4],
    "sheet": [1, 2, "Data"],
}
NEW_VALUES = ["x", "", "12.5", "2024-01-31", "9:05:00", 'a,"b"\n', "=1", " é", "[1]", "TRUE"]
JSON_ROWS = [
    b'{"id": "007", "price": 1.50, "tags": [1, {"a": null}]}',
    b'{"id":"\\u00e9","b":true}',
]
FLAT_JSON_ROW = b'{"id": "a, ", "price": 1.50, "note": null, "b": "\\u00e9"}\n'
XLSX_PARTS = ["sheet1.xml"] * 4 + [
    "workbook.xml",
    "workbook.xml.rels",
    "Strings.xml",
    "styles.xml",
    "_rels/.rels",
]
URL = b"postgresql://ann:secret@db:5432/shop?sslmode=require&password=x"


def sample_workbook() -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "default_date_format": "d/m/yy"}) as book:
        sheet = book.add_worksheet("Data")
        sheet.write("A1", "Orders")
        sheet.write_row("A3", ["name", "qty", "day", "ok", "double"])
        for row in range(3, 7):
            sheet.write_row(row, 0, ["Ann", row, datetime.date(2024, 1, row), True, "=B4*2"])
        sheet.merge_range("A6:A7", "Bob")
        sheet.write_array_formula("E6:E7", "{=B6:B7}")
    return output.getvalue()


def sample_parquet() -> bytes:
    output = io.BytesIO()
    days = [datetime.date(2024, 1, 31), None]
    frame = pl.DataFrame({"name": ["Ann", None], "qty": [1, 2], "day": days, "tags": [[1], []]})
    frame.write_parquet(output, compression="uncompressed")
    return output.getvalue()


def zipped(text: bytes) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("table.csv"), text)
    return output.getvalue()


def mutated(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.choice([0, 1, 1, 2, 4, 10])):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 0, 1, 1, 3, 20])
        source = chance.randint(0, len(data))
        copied = data[source : source + chance.randint(1, 30)]
        new = chance.choice([b"", copied, chance.randbytes(1), *chance.choices(TOKENS, k=4)])
        data = data[:start] + new + data[end:]
    return data


def mutated_inside(data: bytes, parts: list[str], chance: random.Random) -> bytes:
    """A sound archive with one damaged part, so that the damage gets past the checksums."""
    target = chance.choice(parts)
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(name, mutated(part, chance) if name.endswith(target) else part)
    return output.getvalue()


def next_case(
    chance: random.Random, texts: list[bytes], workbook: bytes, ods: bytes, parquet: bytes
) -> tuple[str, bytes]:
    match chance.randrange(17):
        case 0:
            return ".csv.gz", mutated(gzip.compress(chance.choice(texts), mtime=0), chance)
        case 1:
            return ".xlsx", mutated(workbook, chance)
        case 2 | 3:
            return ".xlsx", mutated_inside(workbook, XLSX_PARTS, chance)
        case 4 | 5:
            return ".jsonl", mutated(b"\n".join(JSON_ROWS * 2), chance)
        case 6:
            return ".json", mutated(b"[" + b",\n".join(JSON_ROWS) + b"]", chance)
        case 7:
            return ".csv", b"".join(chance.choices([*TOKENS[:8], b"a"], k=chance.randrange(25)))
        case 8:
            return ".ods", mutated_inside(ods, ["content.xml"], chance)
        case 9:
            return ".zip", mutated(zipped(chance.choice(texts)), chance)
        case 10:
            at = chance.randrange(len(parquet))
            return ".parquet", parquet[:at] + chance.randbytes(1) + parquet[at + 1 :]
        case 11:
            return ".jsonl", mutated(FLAT_JSON_ROW * 3, chance)
    return ".csv", mutated(chance.choice(texts), chance)


def exercise(path: Path, options: dict[str, Any], chance: random.Random) -> None:
    table = read_table(path, **options)
    cells = table.cells
    assert len(table.source_rows) == cells.height
    assert not any(column.has_nulls() for column in cells)
    assert all(0 <= odd.row < cells.height for odd in table.odd_rows)
    assert (np.diff(table.source_rows) >= 0).all()
    if cells.is_empty():
        return
    change = {
        "row": chance.randrange(cells.height),
        "column": chance.choice(cells.columns),
        "new": chance.choice(NEW_VALUES),
    }
    changes = pl.DataFrame([change])
    assert (
        changed_cells(table, changes).get_column(change["column"])[change["row"]] == change["new"]
    )
    write_copy(table, changes, path.with_name("copy" + "".join(path.suffixes)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance, workbook = random.Random(args.seed), sample_workbook()
    texts = [path.read_bytes()[:300] for path in sorted(FIXTURES.glob("*.csv"))]
    ods = (FIXTURES / "orders.ods").read_bytes()
    parquet = sample_parquet()
    outcomes: Counter[str] = Counter()
    faults = set()
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        while time.process_time() < args.seconds:
            suffix, data = next_case(chance, texts, workbook, ods, parquet)
            options = {k: chance.choice(v) for k, v in OPTIONS.items() if chance.random() < 0.12}
            path = Path(folder, "table" + suffix)
            path.write_bytes(data)
            try:
                source_name(mutated(URL, chance).decode(errors="replace"))
                exercise(path, options, chance)
                outcomes["read"] += 1
            except CellsiftError:
                outcomes["refused"] += 1
            except (Exception, pl.exceptions.PanicException) as error:
                outcomes["faults"] += 1
                if (place := str(traceback.extract_tb(error.__traceback__)[-1])) not in faults:
                    faults.add(place)
                    print(suffix, options, data[:400], traceback.format_exc(), flush=True)
    print("| CPU seconds | files read and copied | refused | other exceptions |")
    print("| ---: | ---: | ---: | ---: |")
    counts = " | ".join(f"{outcomes[name]:,}" for name in ["read", "refused", "faults"])
    print(f"| {time.process_time():.0f} | {counts} |")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
