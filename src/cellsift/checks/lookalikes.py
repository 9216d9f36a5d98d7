"""Letters that look right but are other characters: parted accents, or another alphabet's."""

import re
import unicodedata
from functools import partial

from cellsift.checks.blemish import Blemish, BlemishRule
from cellsift.checks.habit import Habit
from cellsift.profile.content import WORDS, Content
from cellsift.profile.table import TableProfile

_CYRILLIC, _LATIN = "аеорсухіАВЕКМНОРСТХ", "aeopcyxiABEKMHOPCTX"


def _plain(character: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", character[0])


def _in_one_alphabet(word: re.Match[str]) -> str:
    is_latin = 2 * sum(letter.isascii() for letter in word[0]) > len(word[0])
    alphabets = (_CYRILLIC, _LATIN) if is_latin else (_LATIN, _CYRILLIC)
    mended = word[0].translate(str.maketrans(*alphabets))
    return mended if len({letter.isascii() for letter in mended}) == 1 else word[0]


class Lookalikes(BlemishRule):
    kind = "lookalikes"
    error_kind = "encoding"
    blemishes = (
        Blemish(
            "has an accent stored apart from its letter",
            r"[a-zA-Zа-яА-Я][\x{300}-\x{30C}\x{323}\x{326}-\x{328}]|[ぁ-ヿ][\x{3099}\x{309A}]",
            partial(unicodedata.normalize, "NFC"),
            Habit(0.95, 0.5),
        ),
        Blemish(
            "has a ligature or a full-width character in place of plain ones",
            r"[\x{FB00}-\x{FB06}]|^[ -~]*[！-～][ -~！-～]*$",
            partial(re.compile("[ﬀ-ﬆ！-～]").sub, _plain),
            Habit(0.85, 0.1),
        ),
        Blemish(
            "mixes Latin and Cyrillic letters in one word",
            rf"[a-zA-Z]{{2}}[{_CYRILLIC}]|[{_CYRILLIC}][a-zA-Z]{{2}}"
            rf"|[а-яА-Я]{{2}}[{_LATIN}]|[{_LATIN}][а-яА-Я]{{2}}",
            partial(re.compile("[a-zA-Zа-яА-ЯіІёЁ]+").sub, _in_one_alphabet),
            Habit(0.9, 0.2),
        ),
        Blemish(
            "has an accent in place of an apostrophe",
            r"([a-zA-Z])[`´]([a-zA-Z])",
            "$1'$2",
            Habit(0.8, 0.03),
            WORDS,
        ),
        Blemish(
            "has a curly apostrophe, where the column has straight ones",
            r"([a-zA-Z])[’‘]([a-zA-Z])",
            "$1'$2",
            Habit(0.7, 0.08),
            WORDS - {Content.PROSE},
            contrast="'",
        ),
        Blemish(
            "has a dash, where the column has hyphens",
            r"(\S)[‐‑–—−](\S)",
            "$1-$2",
            Habit(0.8, 0.03),
            frozenset(Content) - {Content.PROSE, Content.URL},
            contrast=r"\S-\S",
        ),
        Blemish(
            "has a digit in place of a letter",
            r"(?:^| )(?:[A-Z]?[a-z]+[01][a-z]{2,}|[A-Z][a-z]{2,}[01][a-z]"
            r"|[A-Z][01][a-z]{3,}|0[a-z]{4,})(?:[ ,]|$)",
            None,
            Habit(0.8, 0.02),
            WORDS,
        ),
        Blemish(
            "has a question mark in place of a letter",
            r"[a-zA-Z]\?{1,2}[a-z]",
            None,
            Habit(0.85, 0.15),
            WORDS,
            unless="[/=]",
        ),
    )

    def sentence(self) -> str:
        return f"{self.column.name} has no characters that only look right"


def find(profile: TableProfile) -> list[Lookalikes]:
    return Lookalikes.for_columns(profile)
