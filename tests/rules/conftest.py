import polars as pl
import pytest

import cellsift


@pytest.fixture
def rules_file(tmp_path):
    """Writes a rules file from the bodies of its rules."""

    def write(*rules, head="format = 1"):
        text = "\n".join([head, *(f"[[rule]]\n{rule.replace(' | ', chr(10))}" for rule in rules)])
        (path := tmp_path / "rules.toml").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def breaking(rules_file):
    """The findings that a rule is certain of, by row."""

    def scan(rule, **columns):
        errors = cellsift.scan(pl.DataFrame(columns), rules=rules_file(rule)).errors
        return {each["row"]: each for each in errors.filter(probability=1).iter_rows(named=True)}

    return scan
