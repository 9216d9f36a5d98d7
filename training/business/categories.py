"""Columns with a limited set of values, rare ones and near-twins among them."""

import string

import numpy as np

from training.business.draws import Column, Draws, texts

VOCABULARIES = (
    ("status", "Open|Closed|Pending|In Progress|On Hold|Cancelled|Reopened"),
    ("status", "active|inactive|suspended|trial"),
    ("status", "PAID|UNPAID|PART_PAID|REFUNDED|VOID"),
    ("sex", "Male|Female"),
    ("gender", "Male|Female|Non-binary|Prefer not to say"),
    ("sex", "M|F|X"),
    ("title", "Mr|Mrs|Ms|Miss|Dr|Prof"),
    ("size", "XS|S|M|L|XL|XXL|3XL"),
    ("priority", "Low|Medium|High|Very High|Critical"),
    ("region", "North|South|East|West|Northeast|Northwest|Southeast|Southwest|Central"),
    ("payment", "Credit Card|Debit Card|Cash|Check|Bank Transfer|PayPal|Gift Card|Other"),
    ("department", "Sales|Pre-Sales|Marketing|R&D|HR|IT|Finance|Legal|Customer Support|Operations"),
    (
        "category",
        "Home & Garden|Toys|Books|Men's Clothing|Women's Clothing|Electronics|Food/Drink|Misc.",
    ),
    ("grade", "A+|A|A-|B+|B|B-|C+|C|D|F"),
    ("rating", "AAA|AA|A|BBB|BB|B|CCC|NR"),
    ("age band", "<18|18-24|25-34|35-44|45-54|55-64|65+"),
    ("income", "Under $25,000|$25,000 - $49,999|$50,000 - $99,999|$100,000 or more"),
    ("education", "None|9th|10th|11th|High school|Some college|Bachelor's|Master's|PhD"),
    ("answer", "Strongly agree|Agree|Neutral|Disagree|Strongly disagree|Don't know"),
    ("contract", "Full-time|Part-time|Fixed-term|Intern|Self-employed"),
    ("terms", "Net 15|Net 30|Net 45|Net 60|2/10 Net 30|Due on receipt"),
    ("class", "I|II|III|IV|V|VI"),
    ("http status", "200|201|204|301|302|400|401|403|404|500|503"),
    ("term", "6|12|24|36|48|60|120|360"),
    ("bedrooms", "Studio|1|2|3|4|5+"),
    ("duration", "1 day|2 days|3 days|1 week|2 weeks|1 month|3 months|1 year"),
    ("unit", "each|box|kg|g|l|ml|m|m2|pack of 6|pack of 12"),
    ("platform", "iOS|iPadOS|Android|Windows 10|Windows 11|macOS|Linux|Unknown"),
    (
        "country",
        "Austria|Australia|Iran|Iraq|Ireland|Iceland|Niger|Nigeria|Slovakia|Slovenia|USA|UK|"
        "Côte d'Ivoire",
    ),
    ("direction", "inbound|outbound|internal|external"),
    ("season", "2018/19|2019/20|2020/21|2021/22|2022/23"),
    ("outcome", "Approved|Not Approved|Approved with conditions (see notes)|Withdrawn"),
)
FLAGS = (
    ("Yes", "No"),
    ("Y", "N"),
    ("true", "false"),
    ("TRUE", "FALSE"),
    ("1", "0"),
    ("yes", "no"),
    ("X", ""),
)
STEMS = (
    "Grade ",
    "Zone ",
    "Tier ",
    "Type ",
    "Store #",
    "Q",
    "WH-",
    "Level ",
    "District ",
    "Line ",
    "v1.",
)
PROVIDERS = (
    "city",
    "city",
    "country",
    "job",
    "job",
    "color_name",
    "company",
    "word",
    "last_name",
    "name",
    "country_code",
    "currency_code",
    "language_name",
    "month_name",
    "timezone",
)


def labels(draws: Draws, kinds: int) -> Column:
    """A column's name and up to `kinds` distinct values for it."""
    source = draws.weighted(
        {"vocabulary": 5 * (kinds <= 12 and draws.english), "series": 1.5, "faker": 4}
    )
    if source == "vocabulary":
        name, values = draws.pick(VOCABULARIES)
        return name, draws.rng.permutation(texts(values.split("|")))[:kinds]
    if source == "series":
        stem = draws.pick(STEMS) if draws.english else draws.fake("word", 1)[0] + " "
        lettered = kinds <= 26 and draws.chance(0.4)
        return "group", stem + texts(
            string.ascii_uppercase[:kinds] if lettered else range(1, kinds + 1)
        )
    provider = draws.pick(PROVIDERS)
    return provider.replace("_", " "), texts(dict.fromkeys(draws.fake(provider, kinds)))


def category(draws: Draws, count: int) -> Column:
    name, values = labels(draws, draws.between(2, 12))
    return name, draws.skewed(values, count)


def long_tail(draws: Draws, count: int) -> Column:
    name, values = labels(draws, int(draws.scale(13, 600)))
    return name, draws.skewed(values, count)


def flag(draws: Draws, count: int) -> Column:
    yes, no = draws.pick(FLAGS)
    values = np.where(draws.mask(draws.scale(0.01, 0.9), count), yes, no).astype(object)
    return draws.pick(("active", "verified", "returned")), values


def constant(draws: Draws, count: int) -> Column:
    name, values = labels(draws, 1)
    return name, np.full(
        count, draws.pick((values[0], values[0], "0", "USD", "2024", "")), dtype=object
    )


def listing(draws: Draws, count: int) -> Column:
    _, values = labels(draws, int(draws.scale(4, 300)))
    longest = min(draws.between(2, 6), len(values))
    items = draws.skewed(values, count * longest).reshape(count, longest).tolist()
    lengths = draws.rng.integers(1, longest + 1, count)
    joint = draws.pick((", ", ",", "; ", "|", " / "))
    return "tags", texts(
        joint.join(dict.fromkeys(row[:length])) for row, length in zip(items, lengths, strict=True)
    )
