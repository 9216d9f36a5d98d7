"""Columns that hold one complete value, many of them easy to mistake for a smell."""

import string
from collections.abc import Callable
from datetime import datetime, timedelta

from training.fakes import CLOCKS, DAY_FIRST, MONTH_FIRST, YEAR_FIRST
from training.smells.material import Draw, Specimen, Values, pool, weave

DATE_FORMATS = "|".join((*YEAR_FIRST, *MONTH_FIRST, *DAY_FIRST, "%Y年%-m月%-d日", "%A, %B %-d"))
TIME_FORMATS = "|".join(CLOCKS)


def moments(draw: Draw, layout: str) -> Values:
    start = datetime(draw.randint(1950, 2026), draw.randint(1, 12), 1)
    span = draw.choice([20, 365, 2000, 9000]) * 86400
    seconds = [draw.randrange(span) for _ in range(draw.rows)]
    if draw.chance(0.3):
        seconds.sort()
    return [(start + timedelta(seconds=second)).strftime(layout) for second in seconds]


def letters(draw: Draw, size: int) -> str:
    return "".join(draw.choices(string.ascii_uppercase, k=size))


def identifier(draw: Draw) -> Values:
    start = draw.choice([0, 1, 1, 1, 100, 1001, draw.randrange(10**7)])
    if draw.chance(0.6):
        return [str(start + row) for row in range(draw.rows)]
    return draw.integers(start, start + 10 ** draw.randint(1, 6))


def count(draw: Draw) -> Values:
    top = draw.choice([3, 4, 7, 12, 12, 24, 31, 60, 100, 366, 1000, 10**4, 10**5, 10**7])
    if draw.chance(0.5):
        return draw.integers(draw.randint(0, 1), top)
    layout = draw.pick("{}|{}|{}|{:,}|{:,}|{}.0")
    cells = draw.each(lambda: layout.format(int(top * draw.random() ** 3)))
    mark = draw.pick(".| |'") if draw.decimal_comma else ","
    return [cell.replace(",", mark) for cell in cells]


def measure(draw: Draw) -> Values:
    top = draw.choice([1, 1, 5, 10, 40, 90, 100, 180, 1000, 10**4, 10**6, 10**8])
    low = top * draw.choice([0, 0, 0, 0.5, 0.9, -1])
    cells = draw.decimals(low, top, draw.choice([1, 1, 2, 2, 2, 3, 4, 6, 9, 12]))
    if draw.chance(0.15):
        return weave(draw.pick("{}%|{} %|{} kg|{} km/h|{} m|{}°|{} mg/L|{}M|<{}|{} sq ft"), cells)
    return cells


def money(draw: Draw, signed: bool = True) -> Values:
    top = 10 ** draw.randint(1, 7)
    layout = draw.pick("{:.2f}|{:.2f}|{:.0f}|{:,.2f}|{:,.0f}")
    if signed:
        layout = draw.pick("@|@|$@|$@|@ €|£@|USD @|($@)").replace("@", layout)
    cells = draw.each(lambda: layout.format(top * draw.random() ** 2))
    swap = str.maketrans(".,", ",." if draw.decimal_comma else ".,")
    return [cell.translate(swap) for cell in cells]


def phrase(draw: Draw, most: int) -> str:
    words = draw.corpus.words if draw.locale == "en_US" else pool(draw.locale, "word")
    return " ".join(draw.choices(words, k=draw.randint(1, most)))


def labels(draw: Draw) -> Values:
    """The names in one category, with no separators of their own."""
    source = draw.random()
    if source < 0.35:
        return draw.choice(draw.corpus.categories)
    if source < 0.55:
        return pool(draw.locale, draw.pick("color_name|language_name|word|last_name|city"))
    size = draw.choice([4, 6, 10, 20, 60])
    if source < 0.7:
        return [letters(draw, draw.randint(1, 4)) for _ in range(size)]
    case, most = draw.choice([str.title, str.lower, str.capitalize]), draw.randint(1, 3)
    return [case(phrase(draw, most)) for _ in range(size)]


def category(draw: Draw) -> Values:
    if draw.chance(0.1):
        return draw.fake("job", few=0.5)
    names = labels(draw)[:25]
    if draw.chance(0.35):
        # "Asian/Pacific Islander" is one label: its halves are not labels themselves.
        marks = ["{}/{}", "{} / {}", "{} & {}", "{}-{}"]
        share = draw.uniform(0.1, 0.6)
        if draw.chance(0.4):
            marks, share = ["{}, {}", "{} ({})", "{} - {}", "{}, other", "{}/{}"], share / 2
        marks = draw.choices(marks, k=2)
        names = [
            draw.choice(marks).format(name, _cased_like(name, phrase(draw, 2)))
            if draw.chance(share)
            else name
            for name in names
        ]
    return draw.among(names, few=0.4)


def factor(draw: Draw) -> Values:
    """The few terse levels of a variable in a study."""
    size = draw.choice([2, 2, 3, 3, 4, 6])
    if draw.chance(0.2):
        return draw.among([letters(draw, 2) for _ in range(size)])
    if draw.chance(0.15):
        glue = draw.pick("_|_|-|.")
        return draw.among([phrase(draw, 4).replace(" ", glue) for _ in range(2 * size)])
    if draw.chance(0.2):
        stem = phrase(draw, 1)[: draw.randint(1, 6)] + draw.pick("|| |_|.|-")
        return draw.among([f"{stem}{number + 1}" for number in range(size)])
    most = draw.choice([2, 3, 4, 12, 12, 12])
    case = draw.choice([str.lower, str.lower, str.title, str.upper])
    return draw.among([case(phrase(draw, 1)[:most]) for _ in range(size)])


def heading(draw: Draw) -> Values:
    """The long names of a classification, some of which enumerate or add an abbreviation."""
    case = draw.choice([str.title, str.title, str.capitalize, str.upper])
    marks = (
        "{}, {}, and {}|{}, {} and {}|{}, {}, or {}|{} and {}|Other {}, {}|{} (except {})|"
        "{}, not elsewhere classified|{0} ({3})|{0} ({3})|{} & {}|{} for {}, {} and over"
    )
    share = draw.uniform(0.1, 0.5)

    def name() -> str:
        words = [phrase(draw, 3) for _ in range(3)]
        text = case(draw.pick(marks).format(*words, "@")) if draw.chance(share) else case(words[0])
        initials = "".join(word[0] for word in words[0].split()).upper() + letters(draw, 1)
        return text.replace("@", initials).replace(" And ", " and ").replace(" Or ", " or ")

    return draw.among([name() for _ in range(draw.choice([8, 20, 60]))], few=0.1)


def product(draw: Draw) -> Values:
    """A name with numbers in it is still one name."""
    layout = draw.pick(
        "{0} {1}|{0} {2}{1}|{0} {2}-{1}|{0} {1} {3}|{0} {3} {1}{2}|{0} #{1}|"
        "{3} {1}.0|{0} {1}/{1}{2}|{1} {0} {1}{2}|{1}-{0} {3}"
    )
    words = [draw.each(lambda: phrase(draw, 2).title()) for _ in range(2)]
    numbers = draw.integers(1, draw.choice([9, 99, 2020]))
    marks = draw.each(lambda: letters(draw, draw.randint(1, 2)))
    return draw.among(weave(layout, draw.among(words[0], 0.6), numbers, marks, words[1]))


def quantity(draw: Draw) -> Values:
    units = draw.one_of("kg|lb|oz|days|years|hours|min|ml|GB|miles|ft|people|stars|sq ft|km/h|mg/L")
    layout = draw.pick("{} {}|{} {}|{}{}|< {} {}|{}+ {}|up to {} {}|${} per {}")
    return weave(layout, draw.integers(1, draw.choice([12, 99, 5000])), units)


def file_name(draw: Draw) -> Values:
    stems = code(draw) if draw.chance(0.5) else draw.each(lambda: phrase(draw, 3))
    glue = draw.pick("_|_|-")
    ending = draw.pick("|.pdf|.jpg|.csv|.mp4|.zip|.html|.exe|.tif")
    cells = weave(draw.pick("{}|{} {}|{} v{}"), stems, draw.integers(1, 9999))
    return [cell.replace(" ", glue) + ending for cell in cells]


def _cased_like(model: str, text: str) -> str:
    return text.upper() if model.isupper() else text if model.islower() else text.title()


def person(draw: Draw) -> Values:
    if draw.chance(0.5):
        return draw.fake("name")
    layout = draw.pick(
        "{1}, {0}|{1}, {0}|{1},{0}|{1}, {2}|{1}, Mr. {0}|"
        "{1}, {0} {2}.|{0} {2}. {1}|{2}. {1}|{0} {1}"
    )
    initials = draw.each(lambda: letters(draw, 1))
    return weave(layout, draw.fake("first_name", 0), draw.fake("last_name", 0), initials)


def organisation(draw: Draw) -> Values:
    if draw.chance(0.4):
        return draw.fake("company")
    endings = draw.one_of(
        ", Inc.|, LLC| LLC| Inc| & Sons| Co., Ltd.| High School| Park| Medical Center| Library|"
        " Station| Creek| Elementary| Farm| University| Market| County| Hotel & Spa| Lake| Dam|"
        " - North| (Main)| Bank, N.A.| FC| Airport"
    )
    return weave("{}{}", draw.fake("last_name|city", 0), endings)


def title(draw: Draw) -> Values:
    marks = "{}: {}|{}, {}|{} - {}|{} ({})|{} & {}|The {} of {}|{}'s {}|{} and the {}|{}/{}|{}, The"
    share, most = draw.uniform(0, 0.7), draw.randint(2, 5)
    case = draw.choice([str.title, str.title, str.capitalize])
    if draw.chance(0.4):
        # Books and films run to subtitles and series, but no one layout fits them all.
        marks += "|{}: The {}|{}: A {} of {}|{}: How to {}, {}, and {}|{} (The {} Series)" * 2
        marks += "|The {}: {} (Book 2)|{} II: {}"
    return draw.each(
        lambda: (draw.pick(marks) if draw.chance(share) else "{}").format(
            case(phrase(draw, most)), *(case(phrase(draw, 3)) for _ in range(3))
        )
    )


def prose(draw: Draw) -> Values:
    if draw.chance(0.25):
        return draw.fake("sentence|text|catch_phrase")
    glue = (
        " the | of | and | to | in | is | was | for | with | on the | that | at |, and |, but |"
        ", which |, |, |. The |. It |; | by | from | has been | not | a | are |, the |.\n"
    )
    most, stop = draw.choice([2, 4, 8, 14]), draw.pick(".|.|")

    def sentence() -> str:
        clauses = (phrase(draw, 2) + draw.pick(glue) for _ in range(draw.randint(1, most)))
        text = "".join(clauses) + phrase(draw, 2) + stop
        return text[0].upper() + text[1:]

    return draw.among([sentence() for _ in range(min(draw.rows, 50))], few=0.2)


def timestamp(draw: Draw) -> Values:
    if draw.chance(0.4):
        return moments(
            draw,
            draw.pick(
                "%Y-%m-%dT%H:%M:%SZ|%Y-%m-%dT%H:%M:%S.000|%Y-%m-%d %H:%M:%S+01:00|"
                "%a, %d %b %Y %H:%M:%S GMT|%a %b %d %H:%M:%S UTC %Y|%Y-%m-%d %H:%M:%S"
            ),
        )
    return moments(draw, draw.pick(DATE_FORMATS) + draw.pick(" | |, ") + draw.pick(TIME_FORMATS))


def duration(draw: Draw) -> Values:
    layout = draw.pick("{0}:{1}|{0}:{1}.{2}|{0}:{1}:{2}|0:{1}:{2}|{0}h {1}m|{1} min|{1}.{2}")
    sixtieths = draw.integers(0, 59, 2), draw.integers(0, 59, 2)
    return weave(layout, draw.integers(1, draw.choice([2, 4, 6])), *sixtieths)


def period(draw: Draw) -> Values:
    if draw.chance(0.3):
        return moments(draw, draw.pick("%Y-%m|%b %Y|%B %Y|%Y-W%W|%m/%Y|%Y Q1|FY%y|%b-%y"))
    if draw.chance(0.15):
        layout = draw.pick("%b %-d|%m/%d/%Y|%-I:00 %p|%H:00")
        return weave("{} - {}", moments(draw, layout), moments(draw, layout))
    start, step = draw.choice([(1990, 1), (0, 5), (0, 10), (1, 1), (0, 25000)])
    layout = draw.pick("{}-{}|{}-{}|{} - {}|{}/{}|{} to {}|{}–{}|{}:{}|${:,} - ${:,}|{}-{} years")
    return draw.among([layout.format(start + n * step, start + n * step + step) for n in range(20)])


def address(draw: Draw) -> Values:
    glue = draw.pick(", |, | |\n")
    if draw.chance(0.4):
        parts = (draw.fake(part, 0.6) for part in ("city", "state_abbr", "postcode"))
        return weave(f"{{}}{glue}{{}}, {{}} {{}}", draw.fake("street_address", 0), *parts)
    return [cell.replace("\n", glue) for cell in draw.fake("address")]


def place(draw: Draw) -> Values:
    if draw.chance(0.25):
        layout = draw.pick("{} & {}|{} / {}|{} at {}|{} and {}")
        return weave(layout, draw.fake("street_name"), draw.fake("street_name"))
    layout = draw.pick("{}, {}|{}, {}|{}, {}|{} County, {}|{} County|{} {}")
    towns = draw.fake("city|last_name")
    regions = draw.fake("state_abbr|state_abbr|administrative_unit|country")
    if draw.chance(0.3):
        # Metropolitan areas: "Dallas-Fort Worth, TX".
        towns, regions = (
            [f"{name}-{draw.choice(names)}" if draw.chance(share) else name for name in names]
            for names, share in ((towns, 0.5), (regions, 0.2))
        )
    return draw.among(weave(layout, towns, regions), 0.3)


def point(draw: Draw) -> Values:
    layout = draw.pick(
        "({0}, {1})|{0}, {1}|{0},{1}|POINT ({1} {0})|[{1}, {0}]|{0} {1}|{0}°N {1}°E|"
        "MULTIPOLYGON ((({1} {0}, {1} {0}, {1} {0})))|LINESTRING ({1} {0}, {1} {0})"
    )
    north, east, places = draw.uniform(-50, 65), draw.uniform(-170, 170), draw.randint(3, 12)
    return weave(
        layout, draw.decimals(north, north + 2, places), draw.decimals(east, east + 2, places)
    )


def code(draw: Draw) -> Values:
    if draw.chance(0.25):
        return draw.fake("uuid4|iban|isbn13|license_plate|ssn|ean13|md5|hex_color", few=0)
    blocks: list[Callable[[], Values]] = [
        lambda: [letters(draw, draw.randint(1, 4))] * draw.rows,
        lambda: draw.among([letters(draw, 2) for _ in range(9)]),
        lambda: draw.integers(0, 10 ** (width := draw.randint(1, 6)) - 1, width),
        lambda: draw.integers(2005, 2024),
    ]
    chosen = [block() for block in draw.choices(blocks, [2, 2, 4, 1], k=draw.randint(2, 4))]
    return weave(draw.pick("-|-|-|||.|/|_| |:").join(["{}"] * len(chosen)), *chosen)


MAKERS: dict[str, tuple[Callable[[Draw], Values], str, float]] = {
    # The header words' name: how to make the values, their role, and how common they are.
    "identifier": (identifier, "other", 5),
    "count": (count, "other", 9),
    "measure": (measure, "other", 9),
    "category": (category, "other", 11),
    "person": (person, "whole", 3),
    "organisation": (organisation, "other", 3),
    "title": (title, "other", 4),
    "prose": (prose, "other", 3),
    "timestamp": (timestamp, "whole", 2),
    "duration": (duration, "other", 1),
    "period": (period, "other", 2),
    "weekday": (lambda draw: draw.fake("day_of_week"), "other", 0.5),
    "address": (address, "whole", 1.5),
    "heading": (heading, "other", 3),
    "place": (place, "other", 3),
    "point": (point, "whole", 1),
    "phone": (lambda draw: draw.fake("phone_number"), "local_number", 1),
    "web": (
        lambda draw: draw.fake(
            "email|email|url|uri|image_url|file_path|ipv4|mac_address|user_agent"
        ),
        "whole",
        2,
    ),
    "code": (code, "other", 4),
    "factor": (factor, "other", 5),
    "product": (product, "other", 2),
    "quantity": (quantity, "other", 1.5),
    "file_name": (file_name, "other", 1),
    "flag": (
        lambda draw: draw.one_of(draw.choice(["Y|N", "Yes|No|N/A", "true|false", "0|1", "M|F"])),
        "other",
        2,
    ),
}


def variables(draw: Draw) -> list[Specimen]:
    """Numbered measurements, as in x1, x2 and x3: not coordinates."""
    stem = draw.pick("x|x|y|v|q|pc|t|item")
    names = [f"{stem}{number + 1}" for number in range(draw.randint(2, 6))]
    return [Specimen(name, measure(draw)) for name in names + ["y"] * draw.chance(0.3)]


def plain_column(draw: Draw, name: str | None = None) -> Specimen:
    if not name and draw.chance(0.05):
        return Specimen(draw.term("parts", "amount"), money(draw))
    name = name or draw.choices(list(MAKERS), [weight for *_, weight in MAKERS.values()])[0]
    make, role, _ = MAKERS[name]
    header = draw.term("plain", name)
    if draw.chance(0.5 if name == "factor" else 0.2):
        header = phrase(draw, 2)
    elif draw.chance(0.08):
        header = draw.real_header()
    elif draw.chance(0.35):
        qualifier = draw.term("qualifiers", draw.pick("moment|place|point|person|thing|quantity"))
        extra = qualifier if draw.chance(0.6) else phrase(draw, 1)
        header = draw.pick("{1} {0}|{1} {0}|{0} {1}").format(header, extra)
    cells = make(draw)
    if name not in ("identifier", "count", "measure") and draw.chance(0.2):
        # Real columns are seldom of one pattern, and variety alone must not suggest a list.
        others = make(draw) if draw.chance(0.7) else [draw.pick("N|Other|All|Various")] * draw.rows
        share = draw.uniform(0.1, 0.6)
        cells = [b if draw.chance(share) else a for a, b in zip(cells, others, strict=True)]
    return Specimen(header, cells, role)
