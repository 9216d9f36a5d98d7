"""Fills the HTML templates. Everything put in them is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cellsift import __version__
from cellsift.findings.findings import Findings
from cellsift.reports import summary
from cellsift.reports.palette import KIND_COLOURS
from cellsift.support.terminal import clip
from cellsift.support.wording import chance, counted, percent


def render(template: str, findings: Findings, **values: Any) -> str:
    return (
        _environment()
        .get_template(template)
        .render(
            findings=findings,
            headline=summary.headline(findings),
            size=summary.size_of(findings.table),
            settings=summary.settings_of(findings),
            columns=summary.by_column(findings),
            smells=findings.smells.to_dicts(),
            **values,
        )
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("cellsift.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(chance=chance, clip=clip, counted=counted, percent=percent)
    environment.globals.update(
        version=__version__, colours=KIND_COLOURS, whole_row=summary.WHOLE_ROW
    )
    return environment
