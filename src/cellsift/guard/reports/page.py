"""A verdict as one HTML file, with a plot of each incident against its history."""

from cellsift.guard.reports.plot import Plot
from cellsift.guard.verdict import Verdict
from cellsift.reports.templating import environment


def text_of(verdict: Verdict) -> str:
    names = [*verdict.past, verdict.name]
    plots = [each.trace and Plot.of(each.trace, names) for each in verdict.found]
    blamed = {name for each in verdict.found for name in (each.column, *each.keys)}
    return (
        environment()
        .get_template("verdict.html")
        .render(
            verdict=verdict,
            incidents=list(zip(verdict.found, plots, strict=True)),
            sound=[column for column in verdict.columns if column not in blamed],
        )
    )
