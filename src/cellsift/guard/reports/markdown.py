"""A verdict as Markdown, for a job's summary or a comment on a pull request."""

import re

from cellsift.guard.verdict import Verdict
from cellsift.support.terminal import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#!]")
# GitHub links addresses, mentions and emoji after it has read the escapes.
_LINKED = re.compile(r"(?i)(?<=@)(?=\w)|(?<=:)(?=//|[a-z+]\S*:)|(?<=www)(?=\.)|(?<=#)(?=\d)")


def text_of(verdict: Verdict) -> str:
    lines = [f"### {_text(verdict.headline)}", "", f"{verdict.scope}."]
    if verdict.found:
        lines += ["", "| incident | column | expected | found | reason |", "| --- " * 5 + "|"]
    for each in verdict.found:
        column = "(whole batch)" if each.column is None else each.column
        cells = each.kind.replace("_", " "), column, each.expected, each.found, each.reason
        lines.append(f"| {' | '.join(map(_text, cells))} |")
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    parts = _LINKED.split(printable(text))
    return "<!-- -->".join(_MARKUP.sub(r"\\\g<0>", part) for part in parts)
