"""A verdict as JUnit XML: a test case for the whole batch, and one for each column."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cellsift.guard.verdict import Verdict
from cellsift.support.terminal import printable


def text_of(verdict: Verdict) -> str:
    """The cases' names leave out the batch's, so that a CI server can follow them over time."""
    subjects = dict.fromkeys([None, *verdict.columns, *(each.column for each in verdict.found)])
    failed = {each.column for each in verdict.found}
    counts = {"tests": str(len(subjects)), "failures": str(len(failed)), "errors": "0"}
    root = Element("testsuites", counts, name="cellsift check")
    suite = SubElement(root, "testsuite", counts, name=_text(verdict.name), skipped="0")
    for column in subjects:
        group, name = ("batch", "whole batch") if column is None else ("columns", _text(column))
        case = SubElement(suite, "testcase", classname=f"cellsift.{group}", name=name, time="0")
        if own := [each for each in verdict.found if each.column == column]:
            failure = SubElement(case, "failure", message=_text(own[0].reason), type=own[0].kind)
            failure.text = "\n".join(
                _text(line)
                for each in own
                for line in (each.reason, f"expected: {each.expected}", f"found: {each.found}")
            )
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _text(text: str) -> str:
    """XML has no way to write a control character, nor these two."""
    return printable(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
