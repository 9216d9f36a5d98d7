"""What is declared is used, and what the product imports is declared."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import cellsift

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
# For the extras, which need not be installed here.
DISTRIBUTIONS = {"sklearn": ["scikit-learn"]} | packages_distributions()


def names(requirements):
    return {re.split(r"[<>=;\[ ]", each)[0].lower().replace("_", "-") for each in requirements}


def modules_in(source):
    """Those that `require` and its like import by name count too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("require", "neural"):
            yield from (name.value for name in node.args[:1] if isinstance(name, ast.Constant))


def imported():
    paths = Path(cellsift.__file__).parent.rglob("*.py")
    tops = {each.partition(".")[0] for path in paths for each in modules_in(path.read_bytes())}
    tops -= {*sys.stdlib_module_names, "cellsift"}
    return names(name for top in tops for name in DISTRIBUTIONS.get(top, [top]))


def test_every_base_dependency_is_imported():
    assert names(PROJECT["dependencies"]) - imported() == set()


def test_every_import_is_declared():
    extras = [
        each
        for name, extra in PROJECT["optional-dependencies"].items()
        if name != "dev"
        for each in extra
    ]
    # Each of these is a part of a declared library: Flask, Transformers, PySpark, the ADBC driver.
    brought = {"werkzeug", "markupsafe", "safetensors", "py4j", "adbc-driver-manager"}
    assert imported() - names(PROJECT["dependencies"] + extras) - brought == set()


def test_the_two_versions_agree():
    assert cellsift.__version__ == PROJECT["version"]
