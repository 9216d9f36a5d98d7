"""The short rendering of a result in a notebook: static, so it survives saving and sharing."""

from cellsift.findings.findings import Findings
from cellsift.reports.summary import top_findings
from cellsift.reports.templating import render

MOST_LINES = 10


def notebook_html(findings: Findings) -> str:
    top = top_findings(findings, MOST_LINES).to_dicts()
    return render("notebook.html", findings, top=top, most=MOST_LINES)
