"""The Pandera schema in Pandera, and the hook in pre-commit."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from cellsift.cli import main
from tests.guard.feed import changed, day

pytestmark = pytest.mark.tools
HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
ODD = 'it\'s "odd"\\ """'
RULES = """format = 1
rule = [
  {kind = "range", column = "price", max = 900},
  {kind = "range", column = "due", min = 2024-01-01, max = 2024-12-31},
  {kind = "expression", column = "due", holds = "due >= ordered"},
  {kind = "references", column = "channel", table = "channels.csv", key = "name"},
  {kind = "type", column = "city", name = "country"},
]
"""


def batch(at):
    return day(at).drop("month").rename({"product": ODD})


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    batch(0).write_csv(folder / "orders.csv")
    (folder / "channels.csv").write_text("name\nWeb\nShop\nPhone\n")
    (folder / "rules.toml").write_text(RULES)
    table, rules, module = (str(folder / x) for x in ("orders.csv", "rules.toml", "schema.py"))
    assert main(["export", table, "--rules", rules, "-o", module]) == 0
    return Path(module)


def failures(exported, frame):
    from pandera.errors import SchemaErrors

    try:
        runpy.run_path(str(exported))["schema"].validate(frame, lazy=True)
    except SchemaErrors as errors:
        return " ".join(errors.failure_cases["check"])
    return ""


def test_healthy_batches_pass_the_schema_as_text_and_as_typed_frames(exported):
    typed = batch(2).with_columns(
        pl.col("due").str.to_date(), pl.col("quantity").cast(int), pl.col("price").cast(float)
    )
    assert (failures(exported, batch(1)), failures(exported, typed)) == ("", "")
    assert "# Left out: city is a country" in exported.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("column", "value", "check"),
    [
        ("order_id", None, "not_nullable"),
        ("order_id", "102000", "matches"),
        ("order_id", "SO-102000", "different in every row"),
        (ODD, "Sofa", "isin"),
        ("channel", "Fax", "isin"),
        ("price", "901", "less_than_or_equal_to(900)"),
        ("quantity", "two", "coerce_dtype"),
        ("city", "Denver", "the same"),
        ("total", "1.23", "total = "),
        ("due", "2024-01-01", "due >= ordered"),
        ("due", "2025-01-01", "2024-12-31"),
    ],
)
def test_pandera_finds_what_breaks_a_rule(exported, column, value, check):
    assert check in failures(exported, changed(batch(1), column, lambda cell: value, 0.01))


def test_the_hook_fails_only_on_new_problems(orders, tmp_path):
    """The hook as published, but run from this environment, so that nothing is installed."""
    hooks, work = tmp_path / "hooks", tmp_path / "work"
    environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    environment = {name: each for name, each in environment.items() if not name.startswith("GIT_")}

    def run(*command, cwd=work):
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)

    def commit(cwd=work):
        run("git", "add", "-A", cwd=cwd)
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return run("git", *who, "commit", "-m", "Change", cwd=cwd)

    for folder in (hooks, work):
        folder.mkdir()
        run("git", "init", cwd=folder)
    shutil.copy(HOOKS, hooks)
    assert commit(hooks).returncode == 0
    revision = run("git", "rev-parse", "HEAD", cwd=hooks).stdout.strip()
    entry = HOOKS.read_text().partition("entry: ")[2].partition("\n")[0]
    (work / ".pre-commit-config.yaml").write_text(
        f"repos:\n- repo: {hooks}\n  rev: {revision}\n  hooks:\n  - id: cellsift\n"
        f"    language: system\n    entry: {sys.executable} -m {entry}\n"
    )
    assert run(sys.executable, "-m", "pre_commit", "install").returncode == 0
    table = Path(shutil.copy(orders, work))
    assert main(["baseline", str(table), "--file", str(work / ".cellsift-baseline.json")]) == 0
    assert (outcome := commit()).returncode == 0
    assert "Passed" in outcome.stderr

    table.write_bytes(table.read_bytes().replace(b"Chicago", b"Chicgao", 1))
    assert (outcome := commit()).returncode == 1
    assert "orders.csv: 1 new problem\norders.csv:2: city: " in outcome.stderr
