"""The names of the months in the main European languages."""

import unicodedata

MONTH_NAMES = {
    language: tuple(names.split())
    for language, names in {
        "en": "January February March April May June "
        "July August September October November December",
        "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "fr": "janvier février mars avril mai juin "
        "juillet août septembre octobre novembre décembre",
        "es": "enero febrero marzo abril mayo junio "
        "julio agosto septiembre octubre noviembre diciembre",
        "it": "gennaio febbraio marzo aprile maggio giugno "
        "luglio agosto settembre ottobre novembre dicembre",
        "pt": "janeiro fevereiro março abril maio junho "
        "julho agosto setembro outubro novembro dezembro",
        "nl": "januari februari maart april mei juni "
        "juli augustus september oktober november december",
        "sv": "januari februari mars april maj juni "
        "juli augusti september oktober november december",
        "da": "januar februar marts april maj juni juli august september oktober november december",
        "no": "januar februar mars april mai juni juli august september oktober november desember",
        # Polish and Russian dates take the genitive.
        "pl": "stycznia lutego marca kwietnia maja czerwca "
        "lipca sierpnia września października listopada grudnia",
        "ru": "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    }.items()
}


def _numbered() -> dict[str, int]:
    numbers = {"mrz": 3, "mrt": 3, "maerz": 3, "jänner": 1, "jän": 1, "май": 5}
    for names in MONTH_NAMES.values():
        for number, name in enumerate(map(str.lower, names), 1):
            unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            for spelling in filter(None, (name, unaccented)):
                numbers |= dict.fromkeys((spelling, spelling[:3], spelling[:4]), number)
    del numbers["jui"]  # June or July.
    return numbers


MONTH_NUMBERS = _numbered()
"""By each name and abbreviation, in lower case."""


def month_number(word: str) -> int | None:
    return MONTH_NUMBERS.get(word.lower())
