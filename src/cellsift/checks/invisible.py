"""Characters that cannot be seen, or cannot be told from the usual ones."""

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile

_ODD_SPACE = r"[\x{A0}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}]"
_NO_WIDTH = r"[\x{AD}\x{200B}\x{2060}\x{FEFF}]"
_UNSPACED_SCRIPTS = r"[\x{E00}-\x{109F}\x{1780}-\x{17FF}]"
"""Thai, Lao, Tibetan, Burmese and Khmer part their words with a space of no width."""
# Joiners and marks of direction have work to do in other scripts, and in emoji.
_STEERING = r"[\x{200C}-\x{200F}\x{202A}-\x{202E}\x{2066}-\x{2069}]"


class Invisible(BlemishRule):
    kind = "invisible"
    error_kind = "format"
    blemishes = (
        Blemish(
            "holds an invisible character",
            f"{_NO_WIDTH}+",
            "",
            Habit(0.97, 0.7),
            unless=_UNSPACED_SCRIPTS,
        ),
        Blemish(
            "holds an invisible mark",
            f"{_STEERING}+",
            "",
            Habit(0.95, 0.5),
            unless=r"[\x{590}-\x{1CFF}\x{2600}-\x{27BF}\x{FB00}-\x{FEFC}\x{1F000}-\x{1FAFF}]",
        ),
        Blemish(
            "begins or ends with a special space",
            rf"^(?: *(?:{_ODD_SPACE}|\x{{3000}}))+ *|(?: *(?:{_ODD_SPACE}|\x{{3000}}))+ *$",
            "",
            Habit(0.95, 0.5),
        ),
        Blemish(
            "has a special space in place of a plain one",
            rf"([^\s\d«]) *{_ODD_SPACE}+ *([^\s:;!?»%€])",
            "$1 $2",
            Habit(0.9, 0.3),
            frozenset(Content) - {Content.PROSE},
            contrast=" ",
            unless="</",
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} has no invisible characters"


def find(profile: TableProfile) -> list[Invisible]:
    return Invisible.for_columns(profile)
