"""What a spreadsheet or a program writes where it has failed."""

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import WORDS
from cellsift.profile.table import TableProfile

_SPREADSHEET = (
    r"VALUE!|REF!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!"
    r"|WERT!|BEZUG!|ZAHL!|VALEUR!|NOM\?|NOMBRE!|¡?VALOR!|¡REF!|¡DIV/0!|¿NOMBRE\?|VALORE!|RIF!"
    r"|WAARDE!|VERW!|DEEL/0!|NAAM\?|ЗНАЧ!|ССЫЛКА!|ДЕЛ/0!|ИМЯ\?"
)


class ErrorValues(BlemishRule):
    kind = "error_values"
    error_kind = "placeholder"
    blemishes = (
        Blemish(
            "is a spreadsheet's error value",
            rf"^\s*(?:#(?:{_SPREADSHEET})|Err:5[0-9]{{2}}|#{{5,}})\s*$",
            "",
            Habit(0.99, 3),
        ),
        # Many sheets use a failed look-up on purpose, to say "no value".
        Blemish(
            "is a spreadsheet's failed look-up", r"^#(?:N/A|NV|N/D|Н/Д)$", "", Habit(0.9, 0.15)
        ),
        Blemish(
            "is what a program writes when it fails",
            r"^(?:\[object Object\]|Invalid [dD]ate|NaN[-/.]NaN[-/.]NaN|System\.[A-Za-z.]+\[\])$",
            "",
            Habit(0.97, 1),
        ),
        Blemish(
            "holds a program's word for a missing part",
            r"^(?:undefined|NaN|null),? [A-Z0-9]|[a-z0-9],? (?:undefined|NaN)$",
            None,
            Habit(0.7, 0.03),
            WORDS,
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} has no error values"


def find(profile: TableProfile) -> list[ErrorValues]:
    return ErrorValues.for_columns(profile)
