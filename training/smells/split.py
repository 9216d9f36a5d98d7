"""Groups of columns that are the parts of one value."""

import calendar
from collections.abc import Callable

from training.smells import plain
from training.smells.material import Draw, Specimen, Values, pool, weave

Parts = dict[str, Values]

UNITS = (
    "kg|g|lb|oz|t|mg",
    "m|cm|mm|km|ft|in|mi",
    "L|ml|gal|m3|fl oz",
    "mg/L|ug/L|ppm|ppb|NTU|deg C|uS/cm|%|mg/kg|CFU/100mL|pH units|µg/m3|pCi/L",
    "mg/dL|mmol/L|g/dL|U/L|mmHg|bpm|IU|mcg",
    "each|box|case|pcs|pack|EA|dozen|pallet|kg",
    "Percent|Number|Dollars|Rate|Count|Index|per 100,000|Thousands|Millions|%|Years|Persons",
    "days|hours|weeks|months|years|minutes",
    "kWh|MWh|GJ|therms|BTU|MW|tonnes|kW",
    "Feet|Meters|Miles|Acres|Square Feet|Hectares|Inches|Gallons|Tons|Pounds|Kilograms|Liters",
    "C|F|K|°C|°F|Celsius|Fahrenheit",
    "KB|MB|GB|TB|ms|s|m/s|km/h|mph|hPa|psi",
    "number|percent|rate|ratio|per 1,000|per 100,000 people|per capita|per km2|% of total|USD",
    "ppb|ppm|mcg/m3|ug/m3|ng/L|mg/m3|Parts per million|Micrograms/cubic meter|tons/year|lbs/day|dB",
    "cfs|m3/s|gpm|MGD|acre-feet|cubic feet|bbl|Mcf|MMBtu|tCO2e|metric tons|short tons|bushels|kt",
    "EA|LB|KG|FT|LF|SF|SY|CY|GAL|TON|HR|LS|CS|BX|PK|IN|MM|M|PCT|NR",
    "cup|cups|tbsp|tsp|oz|g|ml|pinch|slice|piece|serving|tablet|capsule",
    "Stück|kg|Liter|pièce|unidad|шт|кг|л|個|件",
)
_MIDNIGHTS = " 00:00:00|T00:00:00| 00:00:00+00| 12:00:00 AM| 0:00|T00:00:00.000Z"


def _some(draw: Draw, parts: Parts, layouts: str) -> Parts:
    return {role: parts[role] for role in draw.pick(layouts).split()}


def position(draw: Draw) -> Parts:
    north, east = draw.uniform(-45, 65), draw.uniform(-170, 170)
    if draw.chance(0.4):
        north, east = draw.uniform(25, 48), draw.uniform(-124, -70)
    reach, places = (
        draw.choice([0.05, 0.2, 1, 4, 15, 90]),
        draw.choice([1, 2, 3, 4, 5, 6, 6, 7, 12]),
    )
    parts = {
        "latitude": draw.decimals(max(north - reach, -89), min(north + reach, 89), places),
        "longitude": draw.decimals(max(east - 2 * reach, -179), min(east + 2 * reach, 179), places),
    }
    if draw.chance(0.06):
        layout = draw.pick("{}°{}'{}\"@|{} {} {}|{}.{}{}@|{}:{}:{} @")
        for role, degrees, side in (("latitude", north, "N"), ("longitude", east, "W")):
            whole = draw.integers(int(abs(degrees)), int(abs(degrees)) + 3)
            sixtieths = draw.integers(0, 59, 2), draw.integers(0, 59, 2)
            parts[role] = weave(layout.replace("@", side), whole, *sixtieths)
    if draw.chance(0.12):
        rows = [int(row) for row in draw.integers(0, draw.choice([0, 2, 5]))]
        parts = {role: [cells[row] for row in rows] for role, cells in parts.items()}
    return _some(draw, parts, "latitude longitude|latitude longitude|longitude latitude")


def point(draw: Draw) -> Parts:
    if draw.chance(0.35):
        degrees = position(draw)
        return {"x": degrees["longitude"], "y": degrees["latitude"]}
    places, reach = draw.choice([0, 0, 1, 2, 4, 8]), 10 ** draw.uniform(3, 5.5)
    east, north = draw.choice([1, 1, -1]) * 10 ** draw.uniform(5, 7.1), 10 ** draw.uniform(5, 6.9)
    if draw.chance(0.08):
        east, north, reach = 0, 0, 1000
    return {
        "x": draw.decimals(east, east + reach, places),
        "y": draw.decimals(north, north + reach, places),
    }


def _clock(draw: Draw) -> Values:
    return plain.moments(
        draw, draw.pick(f"{plain.TIME_FORMATS}|%H%M|%-H%M|%H:00|%-I %p|%H:%M:%S.000|%H.%M")
    )


def date_and_time(draw: Draw) -> Parts:
    layout = draw.pick(plain.DATE_FORMATS) + (draw.pick(_MIDNIGHTS) if draw.chance(0.15) else "")
    days = plain.moments(draw, layout)
    if draw.chance(0.12):
        return {"date": days, "hour": draw.integers(0, 23)}
    return {"date": days, "time": _clock(draw)}


def date(draw: Draw) -> Parts:
    pad, last = draw.choice([0, 0, 2]), draw.randint(1990, 2026)
    names = [list(calendar.month_name)[1:], list(calendar.month_abbr)[1:]]
    names.append(pool(draw.locale, "month_name"))
    parts = {
        "year": draw.integers(last - draw.choice([0, 1, 3, 10, 30, 120]), last),
        "quarter": weave(draw.pick("{}|Q{}|Qtr {}"), draw.integers(1, 4)),
        "month": draw.integers(1, draw.choice([12, 12, 12, 12, 6, 1]), pad),
        "week": draw.integers(1, 52, pad),
        "day": draw.integers(1, 31, pad),
        "month_and_day": plain.moments(
            draw, draw.pick("%b %-d|%B %-d|%-d %B|%-d-%b|%-m/%-d|%d.%m.")
        ),
        "hour": draw.integers(0, 23, pad),
        "minute": draw.integers(0, 59, pad) if draw.chance(0.7) else draw.one_of("0|15|30|45"),
        "second": draw.integers(0, 59, pad),
        "time": _clock(draw),
    }
    if draw.chance(0.05):
        parts["year"] = [year[2:] for year in parts["year"]]
    if draw.chance(0.3):
        parts["month"] = draw.among(draw.choice(names), few=0.1)
    elif draw.chance(0.1):
        parts |= {role: weave("{}.0", parts[role]) for role in ("year", "month", "day")}
    return _some(
        draw,
        parts,
        "year month day|year month day|year month day|day month year|month day year|year month|"
        "year month|month year|month day|year quarter|year quarter month|year month day hour|"
        "year month day hour minute|year month day hour minute second|hour minute|"
        "year month day time|year week|year month_and_day|month_and_day year",
    )


def name(draw: Draw) -> Parts:
    initials = draw.each(lambda: plain.letters(draw, 1))
    parts = {
        "honorific": draw.fake("prefix"),
        "given_name": draw.fake("first_name", 0.05),
        "middle_name": draw.sparse(draw.choice([initials, draw.fake("first_name")]), 0.7),
        "family_name": draw.fake("last_name", 0.05),
        "name_suffix": draw.sparse(draw.one_of("Jr.|Sr.|II|III|Jr|IV|MD|PhD"), 0.3),
    }
    return _some(
        draw,
        parts,
        "given_name family_name|given_name family_name|given_name family_name|"
        "family_name given_name|given_name middle_name family_name|"
        "family_name given_name middle_name|honorific given_name family_name|"
        "given_name middle_name family_name name_suffix",
    )


def address(draw: Draw) -> Parts:
    kinds = draw.one_of("St|Ave|Rd|Dr|Blvd|Ln|Ct|Way|Pl|Hwy|Pkwy|Cir|Street|Avenue|Road|Drive", 0.1)
    bare = [
        f"{draw.randint(4, 99)}th" if draw.chance(0.15) else cell
        for cell in draw.fake("last_name|first_name|city", 0)
    ]
    compass = draw.sparse(draw.one_of("N|S|E|W|N|S|E|W|NW|SE|NE|SW|North|West", 0.1), 0.5)
    numbers = draw.integers(1, draw.choice([99, 999, 9999, 19999]))
    streets, lines = draw.fake("street_name", 0.05), draw.fake("street_address", 0.05)
    if draw.locale == "en_US" and draw.chance(0.7):
        streets = [cell.strip() for cell in weave("{} {} {}", compass, bare, kinds)]
        lines = weave(draw.pick("{} {}|{} {}|{} {}|{} {}.|{} Block {}"), numbers, streets)
    if draw.chance(0.2):
        sides = draw.one_of(draw.choice(["North|South|East|West", "N|S|E|W", "|||A|B|1/2"]), 0)
        numbers = [cell.strip() for cell in weave("{} {}", numbers, sides)]
    states = "state_abbr|state_abbr|state" if draw.locale == "en_US" else "administrative_unit"
    parts = {
        "house_number": numbers,
        "direction": compass,
        "street_name": streets,
        "street_type": kinds,
        "street_line": lines,
        "second_line": draw.sparse(draw.fake("secondary_address"), draw.uniform(0.1, 0.8)),
        "city": draw.fake("city|city|city|last_name", 0.4),
        "state": draw.fake(states, 0.5),
        "postcode": draw.fake("postcode", 0.4),
        "country": draw.fake("country|country_code|current_country", 0.5),
    }
    if draw.locale == "en_US" and draw.chance(0.2):
        layout = draw.pick("{}-{}|{}{}|{}.0")
        parts["postcode"] = weave(layout, parts["postcode"], draw.integers(0, 9999, 4))
    chosen = _some(
        draw,
        parts,
        "street_line city state postcode|street_line city state postcode|street_line city|"
        "street_line city postcode|street_line postcode city|street_line city state|city state|"
        "street_line second_line city state postcode|street_line city state postcode country|"
        "street_line postcode|city state postcode|postcode city|city state country|"
        "house_number street_name|street_name house_number postcode city|"
        "house_number street_name city state postcode|street_line city postcode country|"
        "house_number direction street_name street_type|direction street_name street_type|"
        "house_number direction street_name street_type second_line city postcode",
    )
    return chosen | {"street_name": bare} if "street_type" in chosen else chosen


def amount(draw: Draw) -> Parts:
    codes = draw.choice(["USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY|BRL|SEK", "$|€|£|¥"])
    currency = draw.one_of(codes) if draw.chance(0.8) else draw.fake("currency_code|currency_name")
    parts = {"amount": plain.money(draw, signed=False), "currency": currency}
    return _some(draw, parts, "amount currency|amount currency|currency amount")


def measure(draw: Draw) -> Parts:
    top, places = 10 ** draw.randint(0, 5), draw.randint(0, 3)
    figures = [
        draw.decimals(0, top, places),
        draw.each(lambda: round(top * draw.random() ** 4, places or None)),
        draw.each(lambda: f"{draw.lognormvariate(2, 1):.{places + 2}g}"),
        plain.count(draw),
    ]
    parts = {
        "quantity": draw.choice(figures),
        "unit": draw.one_of("|".join(draw.sample(UNITS, draw.choice([1, 1, 1, 2, 3])))),
    }
    return _some(draw, parts, "quantity unit|quantity unit|quantity unit|unit quantity")


def phone(draw: Draw) -> Parts:
    digits = draw.integers(200, 999), draw.integers(0, 9999, 4)
    parts = {
        "dialling_code": weave(draw.pick("+{}|+{}|{}|00{}"), draw.one_of("1|44|49|33|91|81|55|7")),
        "area_code": weave(draw.pick("{}|{}|({})|0{}"), draw.among(draw.integers(201, 989), 0.6)),
        "local_number": weave(draw.pick("{}-{}|{}{}|{} {}"), *digits),
        "phone_extension": draw.sparse(draw.integers(1, draw.choice([99, 9999])), 0.6),
    }
    return _some(
        draw,
        parts,
        "area_code local_number|area_code local_number|dialling_code area_code local_number|"
        "dialling_code local_number|area_code local_number phone_extension|"
        "local_number phone_extension",
    )


def email(draw: Draw) -> Parts:
    return {
        "mailbox": draw.fake("user_name", 0),
        "domain": draw.fake("free_email_domain|domain_name"),
    }


def file(draw: Draw) -> Parts:
    layout = draw.pick("{0}|{0}_{1}|IMG_{1}|{0}-{1}|report_{0}")
    extensions = draw.one_of("pdf|jpg|png|docx|xlsx|csv|txt|mp4|zip|html|py|json|mp3|tif")
    return {
        "file_stem": weave(layout, draw.fake("word", 0), draw.integers(1, 9999)),
        "file_extension": weave(draw.pick("{}|{}|.{}"), extensions),
    }


def code(draw: Draw) -> Parts:
    size, width = draw.randint(1, 4), draw.randint(3, 6)
    parts = {
        "code_prefix": draw.among([plain.letters(draw, size) for _ in range(8)]),
        "code_number": draw.integers(1, 10**width - 1, draw.choice([0, width])),
        "code_suffix": draw.one_of(draw.choice(["A|B|C|D", "01|02|03", "1|2|3|4|5|6|7|8|9"])),
    }
    return _some(draw, parts, "code_prefix code_number|code_prefix code_number code_suffix")


GROUPS: dict[Callable[[Draw], Parts], tuple[str, float]] = {
    # The words that qualify its headers, and how common it is.
    position: ("point", 4),
    point: ("point", 2.5),
    date_and_time: ("moment", 3),
    date: ("moment", 4),
    name: ("person", 3),
    address: ("place", 7),
    amount: ("quantity", 1.5),
    measure: ("quantity", 3.5),
    phone: ("person", 1),
    email: ("person", 0.4),
    file: ("thing", 0.7),
    code: ("thing", 0.8),
}
# Parts that are often found without the rest of their whole.
_LONE = {
    date_and_time: "date|date|date|date|time",
    date: "year|year|year|year|year|month|hour|quarter|week|month_and_day",
    address: "city|city|state|state|country|country|postcode|street_line|street_name",
    name: "family_name|given_name",
}


def split_groups(draw: Draw) -> list[list[Specimen]]:
    """One kind of group, sometimes twice over, as billing and shipping addresses are."""
    [make] = draw.choices(list(GROUPS), [weight for _, weight in GROUPS.values()])
    copies = 2 if draw.chance(0.2) else 1
    qualifiers = draw.sample(draw.terms("qualifiers", GROUPS[make][0]), copies)
    layout = draw.pick("{1} {0}|{1} {0}|{1} {0}|{0} {1}")
    if copies == 2 and draw.chance(0.2):
        qualifiers, layout = ["1", "2"], "{0} {1}"
    elif draw.chance(0.2):
        word = plain.phrase(draw, 1) if draw.chance(0.6) else draw.real_header()
        qualifiers[0] = word[: draw.choice([3, 4, 12, 24])]
    if draw.chance(0.6 if copies == 1 else 0.3) and make is not code:
        qualifiers[0] = ""
    # Latitude and longitude are named in one style, so one position in the lists serves both.
    style = draw.random() if make in (position, point) else None
    terms: dict[str, str] = {}
    groups = []
    for qualifier in qualifiers:
        parts, group = make(draw), draw.getrandbits(30)
        for role in parts:
            words = draw.terms("parts", role)
            terms.setdefault(role, words[int((style or draw.random()) * len(words))])
        headers = {role: layout.format(terms[role], qualifier).strip() for role in parts}
        _vary(draw, headers, terms, alone=copies == 1)
        filled = draw.sparse(["x"] * draw.rows, 0.7 if draw.chance(0.15) else 1)
        groups.append(
            [
                Specimen(
                    headers[role],
                    [cell if keep else "" for cell, keep in zip(cells, filled, strict=True)],
                    _role(role),
                    group,
                )
                for role, cells in parts.items()
            ]
        )
    return groups


def _vary(draw: Draw, headers: dict[str, str], terms: dict[str, str], alone: bool) -> None:
    """Real headers are less regular: "site address, city, zip" and "weight, weight unit"."""
    for number, label in (("amount", "currency"), ("quantity", "unit")):
        if number in headers and draw.chance(0.35):
            headers[label] = f"{headers[number]} {terms[label]}"
        elif number in headers and alone:
            headers[label] = terms[label]
    if "unit" in headers and draw.chance(0.2):
        # The values alone must be able to tell a unit, and a unit its number.
        headers[draw.pick("unit|quantity")] = draw.real_header()
    if alone and draw.chance(0.35) and headers.keys() & {"street_line", "date"}:
        headers |= {role: terms[role] for role in list(headers)[1:]}


def _role(part: str) -> str:
    return "number" if part in ("amount", "quantity") else part


def lone_part(draw: Draw) -> Specimen:
    """A year or a city that is a fact of its own, whatever else is in the table."""
    [make] = draw.choices(list(_LONE), [5, 4, 5, 1])
    role = draw.pick(_LONE[make])
    while role not in (parts := make(draw)):
        pass
    header, group = draw.term("parts", role), None
    if draw.chance(0.6):
        # With a qualifier of its own it belongs to no other column; without one, it might.
        qualifier = draw.term("qualifiers", GROUPS[make][0])
        if draw.chance(0.3):
            qualifier = plain.phrase(draw, 1)
        header = draw.pick("{1} {0}|{1} {0}|{0} {1}").format(header, qualifier)
        group = draw.getrandbits(30)
    elif role in ("year", "date") and draw.chance(0.3):
        header = draw.pick("founded|built|released|born|opened|established|since|start|end|expires")
        group = draw.getrandbits(30)
    return Specimen(header, parts[role], role, group)
