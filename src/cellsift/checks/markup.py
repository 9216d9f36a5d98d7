"""What a web page, a program or a footnote left behind in the text."""

import html

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile

_TAG = r"(?i-u:</?(?:a|b|i|u|p|br|em|strong|span|div|font|sup|sub|li|ul|td|tr)(?: [ -;=?-~]*)?/?>)"


class Markup(BlemishRule):
    kind = "markup"
    error_kind = "encoding"
    blemishes = (
        Blemish(
            "holds an HTML entity",
            r"&(?:#[0-9]{2,6}|#x[0-9a-fA-F]{2,5}|amp|quot|apos|nbsp|lt|gt|[mn]dash|[lr][sd]quo|szlig"
            r"|[a-zA-Z](?:acute|grave|uml|circ|tilde|cedil|ring|slash)|reg|copy|trade|deg|hellip);",
            html.unescape,
            Habit(0.95, 0.4),
            unless=rf"{_TAG}|</",
        ),
        Blemish("holds an HTML tag", _TAG, "", Habit(0.8, 0.02), WORDS),
        Blemish(
            "holds an escape code in place of a character",
            r"\\u[0-9a-fA-F]{4}|\\x[0-9a-f]{2}|_x00[0-9A-F]{2}_",
            None,
            Habit(0.9, 0.1),
            WORDS,
        ),
        Blemish("has a backslash before a quote", r"""\\+(["'])""", "$1", Habit(0.85, 0.05), WORDS),
        Blemish("holds a written-out line break", r"(?:\\[rnt])+$", "", Habit(0.85, 0.05), WORDS),
        Blemish("has %20 in place of a space", "%20", " ", Habit(0.85, 0.05), WORDS, unless="/"),
        Blemish(
            "ends in a footnote mark",
            r"([^\s\[\]]{2}) ?(?:\[(?:[0-9]{1,3}|[a-z]|note [0-9]+|citation needed)\])+$",
            "$1",
            Habit(0.85, 0.08),
            frozenset(Content) - {Content.ID, Content.CODE, Content.URL},
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} has no leftover markup"


def find(profile: TableProfile) -> list[Markup]:
    return Markup.for_columns(profile)
