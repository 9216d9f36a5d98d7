"""Fills the HTML templates. Everything put in them is escaped."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cellsift import __version__
from cellsift.findings.findings import Findings
from cellsift.reports import summary
from cellsift.reports.palette import KIND_COLOURS, KIND_MEANINGS
from cellsift.support.terminal import clip
from cellsift.support.wording import chance, counted, percent

_SHARED = "shared/"


def render(template: str, findings: Findings, **values: Any) -> str:
    return (
        environment()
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


def shared_files() -> dict[str, str]:
    """The scripts, styles and legend that the labelling page has in common with the report."""
    return {
        name.removeprefix(_SHARED): environment().get_template(name).render()
        for name in environment().list_templates()
        if name.startswith(_SHARED)
    }


def _without_imports(scripts: str) -> Markup:
    """Modules joined into one, as a page in a single file needs, have nothing left to import."""
    return Markup(re.sub(r"(?m)^import .*\n", "", scripts))


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("cellsift.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(chance=chance, clip=clip, counted=counted, percent=percent)
    templates.filters.update(without_imports=_without_imports)
    templates.globals.update(version=__version__, whole_row=summary.WHOLE_ROW)
    templates.globals.update(colours=KIND_COLOURS, meanings=KIND_MEANINGS)
    return templates
