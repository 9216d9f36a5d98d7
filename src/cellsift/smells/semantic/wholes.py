"""The parts that a column can play, and the wholes that parts form."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from cellsift.values.months import month_number


@dataclass(frozen=True, eq=False)
class Whole:
    name: str
    """As a header for the joined column."""
    phrase: str
    parts: Mapping[str, str]
    """Its roles in writing order, each with the text that goes before it."""
    cores: tuple[str, ...]
    """A group must have both roles of one of these pairs."""
    advice: str
    keeps_gaps: bool = False
    """Whether only its place tells what a part is, so that a missing part keeps its place."""
    mild: bool = False
    dependants: tuple[str, ...] = ()
    """Roles that mean nothing alone, so that such a column must belong with some other."""

    def formed_by(self, roles: Set[str]) -> bool:
        return any(roles >= set(core.split()) for core in self.cores)

    def join(self, parts: Mapping[str, str]) -> str:
        """One row's parts, by role, as one value.

        >>> DATE.join({"day": "5", "month": "3", "year": "2021"})
        '2021-03-05'
        """
        parts = {role: parts[role].strip() for role in self.parts if role in parts}
        glue = self.parts
        if not any(parts.values()):
            return ""
        if self in (DATE, DATE_AND_HOUR):
            parts = {role: _calendar_part(role, part) for role, part in parts.items()}
            if parts.get("hour", "").isdecimal() and "minute" not in parts:
                parts["hour"] += ":00"
            if "month" in parts or "month_and_day" in parts:
                # What the month implies goes behind the date, not into it.
                for role in ("quarter", "week"):
                    if role in parts:
                        parts[role], glue = parts.pop(role), {**glue, role: " "}
        elif self in (POSITION, POINT) and any("," in part for part in parts.values()):
            glue = dict.fromkeys(parts, "; ")
        text = None
        for role, part in parts.items():
            if part or self.keeps_gaps:
                # An extension may bring its own dot, and a domain its own "@".
                before = "" if glue[role] in ".@" and part.startswith(glue[role]) else glue[role]
                text = part if text is None else text + before + part
        return text or ""


def _calendar_part(role: str, part: str) -> str:
    digits = part.removesuffix(".0")
    if role == "month":
        digits = str(month_number(part.removesuffix(".")) or digits)
    if role in ("date", "time", "month_and_day") or not digits.isdecimal():
        return part
    return {"quarter": f"Q{digits}", "week": f"W{digits:0>2}"}.get(role, digits.zfill(2))


_COORDINATE_ADVICE = "This is usual and easy to map. Just make sure that both change together."

POSITION = Whole(
    "coordinates",
    "one position",
    {"latitude": "", "longitude": ", "},
    ("latitude longitude",),
    _COORDINATE_ADVICE,
    keeps_gaps=True,
    mild=True,
    dependants=("latitude", "longitude"),
)
POINT = Whole(
    "point", "one point", {"x": "", "y": ", "}, ("x y",), _COORDINATE_ADVICE, True, mild=True
)
DATE = Whole(
    "date",
    "one date or time",
    {
        "year": "",
        "quarter": "-",
        "week": "-",
        "month": "-",
        "day": "-",
        "month_and_day": " ",
        "time": " ",
        "hour": " ",
        "minute": ":",
        "second": ":",
    },
    ("year month", "month day", "year quarter", "year week", "year month_and_day", "hour minute"),
    "Join them into one date, which can be sorted, compared and checked as a whole.",
    keeps_gaps=True,
    dependants=("day", "minute"),
)
_TIMESTAMP_ADVICE = (
    "Join them into one timestamp, so that sorting and intervals work across midnight."
)
DATE_AND_HOUR = Whole(
    "timestamp", "one timestamp", {"date": "", "hour": " "}, ("date hour",), _TIMESTAMP_ADVICE
)

WHOLES = (
    POSITION,
    POINT,
    Whole(
        "timestamp", "one timestamp", {"date": "", "time": " "}, ("date time",), _TIMESTAMP_ADVICE
    ),
    DATE,
    DATE_AND_HOUR,
    Whole(
        "name",
        "one person's name",
        {
            "honorific": "",
            "given_name": " ",
            "middle_name": " ",
            "family_name": " ",
            "name_suffix": " ",
        },
        ("given_name family_name",),
        "Treat them as one value when matching people; join them if no part is used alone.",
    ),
    Whole(
        "address",
        "one address",
        {
            "house_number": "",
            "direction": " ",
            "street_name": " ",
            "street_type": " ",
            "street_line": " ",
            "second_line": ", ",
            "city": ", ",
            "state": ", ",
            "postcode": " ",
            "country": ", ",
        },
        (
            "house_number street_name",
            "street_name street_type",
            "street_name city",
            "street_name postcode",
            "street_line second_line",
            "street_line city",
            "street_line state",
            "street_line postcode",
            "city state",
            "city postcode",
            "state postcode",
        ),
        "Check and update them together; join them if no part is used alone.",
        dependants=("house_number", "street_type"),
    ),
    Whole(
        "amount",
        "one sum of money",
        {"number": "", "currency": " "},
        ("number currency",),
        "Never add or compare the amounts without the currency, or convert them to one currency.",
        dependants=("currency",),
    ),
    Whole(
        "measure",
        "one measurement",
        {"number": "", "unit": " "},
        ("number unit",),
        "Never add or compare the numbers without the unit, or convert them to one unit.",
        dependants=("unit",),
    ),
    Whole(
        "phone",
        "one phone number",
        {"dialling_code": "", "area_code": " ", "local_number": " ", "phone_extension": " x"},
        ("dialling_code local_number", "area_code local_number", "local_number phone_extension"),
        "Join them into one number in international form.",
    ),
    Whole(
        "email",
        "one email address",
        {"mailbox": "", "domain": "@"},
        ("mailbox domain",),
        "Join them into one address, which can be checked and matched as a whole.",
    ),
    Whole(
        "file",
        "one file name",
        {"file_stem": "", "file_extension": "."},
        ("file_stem file_extension",),
        "Join them into one file name; the extension can be derived when it is needed.",
    ),
    CODE := Whole(
        "code",
        "one code",
        {"code_prefix": "", "code_number": "-", "code_suffix": "-"},
        ("code_prefix code_number",),
        "Join them into one key: no part identifies a record alone.",
    ),
)

# A whole street line leaves no room in its group for the pieces of one.
OVERLAPS = {"street_line": {"house_number", "street_name", "street_type", "direction"}}

# What a column can be besides a part. "whole" is a full name, address, timestamp and so on.
ROLES = tuple(
    dict.fromkeys(
        ["other", "list", "merged", "whole", *(role for whole in WHOLES for role in whole.parts)]
    )
)
