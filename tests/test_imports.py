"""Imports run one way, and what is not needed is not loaded."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import cellsift

PACKAGE = Path(cellsift.__file__).parent
ORDER = [
    *("errors", "support", "method", "labels", "weights", "values", "tables", "networks"),
    *("grouping", "profile", "representation", "checks", "batch", "injection", "sampling"),
    *(
        "signs",
        "classification",
        "pipeline",
        "smells",
        "repair",
        "explanation",
        "rules",
        "problems",
    ),
    *("findings", "inspection", "reports", "result", "storage", "detection", "model"),
    *("detector", "evaluation", "guard", "labelling", "spark", "cli", "__main__"),
]
# The front door names every public class, and imports each on first use.
MODULES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def room_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def rooms_imported(source, package):
    """Imports inside functions and those for type checking count too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            continue
        for top, _, rest in (name.partition(".") for name in names):
            if top == "cellsift" and rest not in ("", "__version__"):
                room = rest.partition(".")[0]
                yield cellsift._HOMES.get(room, room)


def libraries_loaded_by(code, *arguments):
    """The top-level modules, from outside the standard library, that running `code` adds."""
    script = (
        f"import sys; before = set(sys.modules)\n{code}\n"
        "added = set(sys.modules) - before\n"
        "print('', *(name for name in added if getattr(sys.modules[name], '__file__', None)))"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    tops = {name.partition(".")[0] for name in output.splitlines()[-1].split()}
    return {name for name in tops - sys.stdlib_module_names if not name.startswith("_")}


def test_every_form_of_import_is_seen():
    source = "import cellsift.cli\nfrom cellsift import scan\ndef f():\n from ..model import x"
    assert set(rooms_imported(source, "cellsift.tables")) == {"cli", "detector", "model"}


def test_every_room_has_a_place_in_the_order():
    assert {room_of(path) for path in MODULES} <= set(ORDER)


def test_a_module_imports_only_from_rooms_before_it():
    backwards = []
    for path in MODULES:
        package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
        allowed = ORDER[: ORDER.index(room_of(path)) + 1]
        imported = set(rooms_imported(path.read_text(encoding="utf-8"), package))
        backwards += [f"{path.relative_to(PACKAGE)}: {room}" for room in imported - set(allowed)]
    assert not backwards


def test_help_loads_no_library():
    code = "from cellsift.cli import main; assert main(['--help']) == 0"
    assert libraries_loaded_by(code) == {"cellsift"}


@pytest.mark.parametrize(
    "code",
    [
        "import cellsift; cellsift.scan(sys.argv[1])",
        "from cellsift.cli import main; assert main(['scan', sys.argv[1]]) == 0",
    ],
)
def test_a_default_scan_loads_no_heavy_library(code, orders):
    loaded = libraries_loaded_by(code, orders)
    assert "polars" in loaded
    assert loaded.isdisjoint({"flask", "pandas", "pyarrow", "scipy", "sklearn", "torch"})
