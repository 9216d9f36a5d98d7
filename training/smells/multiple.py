"""Columns whose cells hold a list, or several facts merged."""

from collections.abc import Callable

from training.smells import plain
from training.smells.material import Draw, Specimen, Values, pool, weave

_LIST_GLUE = [", "] * 9 + [",", ",", "; ", "; ", ";", ";", "|", "|", " | ", "/", " / ", "\n", " + "]
_FACT_GLUE = [" - "] * 4 + [", ", ", ", "; ", " | ", "|", " / ", "/", ": ", "\n", " – ", ";"]


def list_column(draw: Draw) -> Specimen:
    source = draw.random()
    named_for = "category"
    if source < 0.65:
        items = plain.labels(draw)
    elif source < 0.82:
        items, named_for = pool(draw.locale, "name"), "person"
    elif source < 0.9:
        providers = "email|phone_number|country|state_abbr|day_of_week|url|year|company"
        items = pool(draw.locale, draw.pick(providers))
    else:
        items, named_for = draw.choice([plain.code, plain.identifier])(draw), "code"
    items = list(dict.fromkeys(items))
    items = draw.sample(items, min(len(items), draw.choice([5, 8, 15, 40, 300])))
    glue = "、" if draw.locale[:2] in ("ja", "zh") else draw.choice(_LIST_GLUE)
    if glue == "," and items[0].isdigit() and len(items[0]) <= 3:
        glue = ", "
    share, most = draw.choice([0.15, 0.3, 0.5, 0.8, 1, 1]), draw.choice([2, 3, 3, 4, 6, 10])
    ordered, style = draw.chance(0.4), draw.random()

    def cell() -> str:
        size = draw.randint(2, most) if draw.chance(share) else 1
        chosen = draw.sample(items, min(size, len(items)))
        if ordered:
            chosen.sort()
        if style < 0.06:
            return str(chosen)
        if style < 0.08:
            return str(chosen).replace("'", '"')
        if style < 0.13 and len(chosen) > 1:
            return f"{', '.join(chosen[:-1])} and {chosen[-1]}"
        return glue.join(chosen)

    cells = draw.among(draw.each(cell), few=0.15)
    header = draw.choice(
        [draw.term("several", "list")] * 2 + [draw.term("plain", named_for), plain.phrase(draw, 2)]
    )
    several = len(set(cells) - set(items))
    return Specimen(header, cells, "list" if several >= 2 else "unsure")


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
    glues = [draw.choice(_FACT_GLUE)] * 4 if draw.chance(0.75) else draw.choices(_FACT_GLUE, k=4)
    if len(names) > 2 and draw.chance(0.15):
        glues = [draw.pick(" | |_")] * 4
    template = "{}" + "".join(f"{glue}{{}}" for glue in glues[: len(names) - 1])
    if draw.chance(0.25):
        bracket = " <{}>" if names[-1] == "email" else draw.pick(" ({})| ({})| ({})| [{}]")
        template = template.removesuffix(f"{glues[len(names) - 2]}{{}}") + bracket
    header = draw.choice([names[0], " ".join(names), " and ".join(names[:2])])
    return header, weave(template, *(_FACTS[name](draw) for name in names))


def _code_and_meaning(draw: Draw) -> tuple[str, Values]:
    codes = draw.choice([plain.code(draw), draw.integers(1, 10 ** draw.randint(2, 5))])
    most = draw.randint(2, 6)
    meanings = draw.choice(
        [
            draw.each(lambda: plain.phrase(draw, most).capitalize()),
            draw.among(plain.labels(draw), 0),
        ]
    )
    layout = draw.pick("{0} - {1}|{0} - {1}|{0}: {1}|{1} ({0})|{0}-{1}|({0}) {1}|{1} - {0}|{0} {1}")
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
    layout = draw.pick("{} ({}%)|{} ({})|{} ft ({} m)|{} lb / {} kg|{} pts, {} reb|{} @ ${}")
    figures = draw.integers(1, 10 ** draw.randint(2, 4)), draw.decimals(1, 99, draw.randint(0, 2))
    return draw.term("plain", "count"), weave(layout, *figures)


def _value_and_remark(draw: Draw) -> tuple[str, Values]:
    remarks = [plain.phrase(draw, 5) for _ in range(draw.randint(3, 12))]
    main = _FACTS[draw.pick("status|status|type|date|price|size")](draw)
    both = weave(draw.pick("{}; {}|{}; {}|{} - {}|{} | {}"), main, draw.among(remarks, 0))
    share = draw.uniform(0.5, 1)
    cells = [two if draw.chance(share) else one for one, two in zip(main, both, strict=True)]
    return draw.term("plain", "category"), cells


_MERGERS = {
    _unlike_facts: 10,
    _code_and_meaning: 3,
    _named_facts: 2,
    _address_and_more: 1,
    _two_figures: 1,
    _value_and_remark: 1.5,
}


def merged_column(draw: Draw) -> Specimen:
    [merge] = draw.choices(list(_MERGERS), list(_MERGERS.values()))
    header, cells = merge(draw)
    if draw.foreign or draw.chance(0.25):
        header = draw.term("several", "merged")
    return Specimen(header, cells, "merged")
