"""The short rendering of a result in a notebook: static, so it survives saving and sharing."""

from cellsift.findings.findings import Findings
from cellsift.reports.summary import repairs_sentence, with_examples
from cellsift.reports.templating import render

MOST_LINES = 10


def notebook_html(findings: Findings) -> str:
    top = with_examples(findings, MOST_LINES).to_dicts()
    return render(
        "notebook.html", findings, top=top, repairs=repairs_sentence(findings), most=MOST_LINES
    )
