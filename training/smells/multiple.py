"""Columns whose cells hold a list, or several facts merged."""

from collections.abc import Callable

from training.smells import plain
from training.smells.material import Draw, Specimen, Values, pool, weave

_LIST_GLUE = [
    *[", "] * 12,
    *[",", "; ", ";", "|"] * 3,
    *[" | ", "/", " / ", "\n"] * 2,
    *[" + ", "+", " , ", " ; ", " & ", " • ", "<br>"],
]
_FACT_GLUE = [" - "] * 4 + [", ", ", ", "; ", " | ", "|", " / ", "/", ": ", "\n", " – ", ";"]


def _numbers(draw: Draw) -> Values:
    low = draw.choice([1, 1, 100, 1980, 10_000])
    numbers = range(low, low + draw.choice([9, 40, 900]))
    spans = draw.choice([0, 0, 0.4])
    return [f"{n}-{n + draw.randint(1, 5)}" if draw.chance(spans) else str(n) for n in numbers[:99]]


def _annotated(draw: Draw) -> Values:
    """Items that each carry a fact, as in "Smith (2), Jones (1)"."""
    names = draw.among(draw.choice([plain.labels(draw), pool(draw.locale, "name")]), 0)
    facts = draw.choice([draw.integers(1, 99), plain.factor(draw)])
    return weave(draw.pick("{} ({})|{} ({})|{} [{}]|{} {}|{1} {0}"), names, facts)


_ITEMS: dict[Callable[[Draw], Values], tuple[str, float]] = {
    # The header words that suit them, and how common they are.
    plain.labels: ("category", 8),
    lambda draw: draw.choice(draw.corpus.items): ("category", 6),
    lambda draw: pool(draw.locale, draw.pick("name|name|name|last_name")): ("person", 3),
    lambda draw: pool(
        draw.locale,
        draw.pick("email|phone_number|country|city|state_abbr|day_of_week|url|company|job|date"),
    ): ("category", 3),
    lambda draw: draw.each(lambda: plain.phrase(draw, 6).capitalize()): ("title", 1.5),
    plain.product: ("product", 1.5),
    plain.code: ("code", 1.5),
    _numbers: ("identifier", 1.5),
    _annotated: ("category", 1.5),
}


def list_column(draw: Draw) -> Specimen:
    [source] = draw.choices(list(_ITEMS), [weight for _, weight in _ITEMS.values()])
    items = list(dict.fromkeys(source(draw)))
    items = draw.sample(items, min(len(items), draw.choice([4, 6, 8, 15, 40, 300, 300])))
    glue = "、" if draw.locale[:2] in ("ja", "zh") else draw.choice(_LIST_GLUE)
    if source is _numbers and glue in (",", "/"):
        glue = ", "
    elif source in (_numbers, plain.code) and draw.chance(0.15):
        glue = " "
    share, most = draw.choice([0.12, 0.2, 0.3, 0.5, 0.8, 1, 1]), draw.choice([2, 3, 3, 4, 6, 12])
    if glue in (" ", " & ", "/", " / "):
        # A pair so joined is a list only if its halves are also found alone.
        most = max(most, 3)
    ordered, style = draw.chance(0.4), draw.random()

    def cell() -> str:
        size = draw.randint(2, most) if draw.chance(share) else 1
        chosen = draw.sample(items, min(size, len(items)))
        if ordered:
            chosen.sort()
        if style < 0.05:
            return str(chosen)
        if style < 0.07:
            return str(chosen).replace("'", '"')
        if style < 0.13 and len(chosen) > 1:
            last = " and " if style < 0.1 else " & "
            return f"{', '.join(chosen[:-1])}{last}{chosen[-1]}"
        if style > 0.96:
            return glue.join(chosen) + glue.strip()
        return (draw.choice(_LIST_GLUE) if style > 0.92 else glue).join(chosen)

    cells = draw.among(draw.each(cell), few=0.25)
    header = draw.choice(
        [
            draw.term("several", "list"),
            draw.term("plain", _ITEMS[source][0]),
            plain.phrase(draw, 2),
            draw.real_header(),
        ]
    )
    distinct = set(cells)
    several = len(distinct - set(items))
    clear = several >= (1 if glue.strip() in ("|", ";") else 2) and several >= 0.1 * len(distinct)
    return Specimen(header, cells, "list" if clear else "unsure")


_FACTS: dict[str, Callable[[Draw], Values]] = {
    "name": lambda draw: draw.fake("name"),
    "company": lambda draw: draw.fake("company"),
    "product": lambda draw: draw.each(lambda: plain.phrase(draw, 3).title()),
    "type": lambda draw: draw.among(plain.labels(draw), 0.7),
    "status": lambda draw: draw.among(plain.labels(draw), 1),
    "job": lambda draw: draw.fake("job"),
    "city": lambda draw: draw.fake("city|country"),
    "email": lambda draw: draw.fake("email"),
    "phone": lambda draw: draw.fake("phone_number"),
    "id": lambda draw: draw.integers(100, 10 ** draw.randint(3, 6)),
    "code": plain.code,
    "age": lambda draw: draw.integers(18, 90),
    "gender": lambda draw: draw.one_of(draw.choice(["M|F", "Male|Female"]), 0),
    "year": lambda draw: draw.integers(1950, 2025),
    "date": lambda draw: plain.moments(draw, draw.pick(plain.DATE_FORMATS)),
    "price": plain.money,
    "size": lambda draw: weave(draw.pick("{} kg|{} ml|{}GB|{} cm|{}%"), draw.integers(1, 99)),
}


def _unlike_facts(draw: Draw) -> tuple[str, Values]:
    names = draw.sample(list(_FACTS), draw.choice([2, 2, 2, 3, 3, 4]))
    if draw.chance(0.5):
        lead = draw.pick("name|company|product")
        names = [lead, *(name for name in names[1:] if name != lead)] + ["year"] * (
            lead in names[1:]
        )
    header = draw.choice([names[0], " ".join(names), " and ".join(names[:2])])
    return header, _merge(draw, [_FACTS[name](draw) for name in names])


def _real_facts(draw: Draw) -> tuple[str, Values]:
    """Columns of a real table, as they would look had someone merged them."""
    table = draw.choice(draw.corpus.facts)
    columns = draw.sample(table, min(len(table), draw.choice([2, 2, 2, 3, 3, 4])))
    rows = draw.choices(range(len(columns[0].cells)), k=draw.rows)
    facts = [[column.cells[row].strip() for row in rows] for column in columns]
    if not any(_is_text(fact) for fact in facts):
        facts[draw.randrange(2)] = draw.among(draw.choice(draw.corpus.items))
    return " ".join(column.header for column in columns[: draw.choice([1, 1, 2])]), _merge(
        draw, facts
    )


def _is_text(fact: Values) -> bool:
    return not any(map(str.isdigit, fact[0] + fact[-1]))


def _merge(draw: Draw, facts: list[Values]) -> Values:
    joints = len(facts) - 1
    glues = [draw.choice(_FACT_GLUE)] * joints
    if draw.chance(0.3):
        glues = draw.choices(_FACT_GLUE + [" "] * 5, k=joints)
    if set(glues) == {" "} or (glues in ([", "], ["/"]) and all(map(_is_text, facts))):
        # These would read as one name, or as "Paris, France".
        glues[0] = " - "
    if joints > 1 and not all(map(_is_text, facts)) and draw.chance(0.08):
        glues = [" "] * joints
    tails = [f"{glue}{{}}" for glue in glues]
    if draw.chance(0.3):
        bracket = " <{}>" if "@" in facts[-1][0] else draw.pick(" ({})| ({})| ({})|({})| [{}]")
        tails[-1] = bracket
        if joints > 1 and draw.chance(0.4):
            tails[-2:] = [" ({}" + draw.pick(", |-|/") + "{})"]
        elif joints > 1 and draw.chance(0.3):
            tails[0] = bracket
    cells = weave("{}" + "".join(tails), *facts)
    share = draw.choice([1, 1, 1, 1, 0.9, 0.75, 0.55])
    return [
        cell if draw.chance(share) else alone for cell, alone in zip(cells, facts[0], strict=True)
    ]


def _code_and_meaning(draw: Draw) -> tuple[str, Values]:
    codes = draw.choice([plain.code(draw), draw.integers(1, 10 ** draw.randint(2, 5))])
    most = draw.randint(2, 6)
    meanings = draw.choice(
        [
            draw.each(lambda: plain.phrase(draw, most).capitalize()),
            draw.among(plain.labels(draw), 0),
            draw.among(draw.choice(draw.corpus.items), 0),
        ]
    )
    layout = draw.pick(
        "{0} - {1}|{0} - {1}|{0}: {1}|{1} ({0})|{1} ({0})|{0}-{1}|({0}) {1}|{1} - {0}|{0} {1}"
    )
    return draw.term("plain", "category"), draw.among(weave(layout, codes, meanings), 0.6)


def _named_facts(draw: Draw) -> tuple[str, Values]:
    size = draw.randint(2, 4)
    keys = [plain.phrase(draw, 2).capitalize() for _ in range(size)]
    facts = [_FACTS[name](draw) for name in draw.choices([*_FACTS, *["age", "id"] * 6], k=size)]
    if draw.chance(0.2):
        template = "{{" + ", ".join(f'"{key.lower()}": "{{}}"' for key in keys) + "}}"
    else:
        link = draw.pick(": |: |=|:")
        template = draw.choice(_LIST_GLUE).join(f"{key}{link}{{}}" for key in keys)
    return plain.phrase(draw, 3), weave(template, *facts)


def _address_and_more(draw: Draw) -> tuple[str, Values]:
    more = draw.choice([plain.point(draw), plain.point(draw), draw.fake("phone_number")])
    layout = draw.pick("{}\n{}|{}\n{}|{} {}|{}; {}")
    return draw.term("plain", "address"), weave(layout, plain.address(draw), more)


def _two_figures(draw: Draw) -> tuple[str, Values]:
    layout = draw.pick(
        "{} ({}%)|{} ({})|{0} ± {1}|{0} +/- {1}|{1} ({0}-{0})|{1}% (n={0})|"
        "{} ft ({} m)|{} lb / {} kg|{} pts, {} reb|{} @ ${}"
    )
    figures = draw.integers(1, 10 ** draw.randint(2, 4)), draw.decimals(1, 99, draw.randint(0, 2))
    return draw.term("plain", "count"), weave(layout, *figures)


def _value_and_remark(draw: Draw) -> tuple[str, Values]:
    remarks = [plain.phrase(draw, 7) for _ in range(draw.randint(2, 20))]
    if draw.chance(0.5):
        remarks = [remark.capitalize() for remark in remarks]
    main = _FACTS[draw.pick("status|status|type|date|date|price|price|size|year|id")](draw)
    both = weave(
        draw.pick("{}; {}|{}; {}|{} - {}|{} | {}|{} ({})|{}: {}"), main, draw.among(remarks, 0)
    )
    share = draw.uniform(0.4, 1)
    cells = [two if draw.chance(share) else one for one, two in zip(main, both, strict=True)]
    return draw.term("plain", "category"), cells


_MERGERS = {
    _unlike_facts: 8,
    _real_facts: 7,
    _code_and_meaning: 2.5,
    _named_facts: 2,
    _address_and_more: 1,
    _two_figures: 1,
    _value_and_remark: 1.5,
}


def merged_column(draw: Draw) -> Specimen:
    [merge] = draw.choices(list(_MERGERS), list(_MERGERS.values()))
    header, cells = merge(draw)
    if draw.foreign or draw.chance(0.15):
        header = draw.term("several", "merged")
    elif draw.chance(0.3):
        header = draw.choice([draw.real_header(), plain.phrase(draw, 2)])
    return Specimen(header, cells, "merged")
