"""Names, addresses, titles and free text."""

import re
from functools import cache
from pydoc_data.topics import topics

import numpy as np

from training.business.draws import Column, Draws, pool, texts

# Each line is one slot of a remark; a remark takes one phrase from each.
REMARKS = (
    (
        "Customer|The client|Caller|Our driver|The tenant|Supplier|Site manager|A colleague",
        "reported that|says|confirmed that|wrote to say|called because|noticed that|thinks",
        "the parcel|the last invoice|her order|the replacement part|his refund|"
        "the second delivery|their new card|the signed contract",
        "arrived late.|was damaged in transit.|hasn't turned up yet.|went to the wrong address.|"
        "was charged twice.|is fine now.|needs a manager's approval.|is 3 days overdue.",
        "||||Will follow up on Monday.|No further action needed.|"
        "Escalated to billing (2nd time).|Please call back after 5pm!|Offered a 10% discount.",
    ),
    (
        "Great|Really good|Decent|Poor|Excellent|Disappointing|Lovely|Not the best|OK",
        "quality,|service,|value for money,|fit,|sound,|food,|location,|experience overall,",
        "but|and|although|and honestly|though",
        "the staff were friendly|it took two weeks to arrive|the battery doesn't last|"
        "setup was easy|the room was noisy|it's smaller than I expected|my kids love it",
        "|||- would buy again.|:)|- 4/5|so I sent it back.|- thanks!",
    ),
    (
        "Replace|Inspect|Repair|Install|Clean and test|Remove|Quote for|Adjust",
        "broken|leaking|existing|new|worn|noisy|temporary|2 x",
        "window|water heater|ceiling fan|door lock|smoke alarm|circuit breaker|handrail|gutter|"
        "1/2 in. valve",
        "in kitchen|on 2nd floor|at rear entrance|in unit 4B|near loading dock|"
        "per owner's request|before winter|",
    ),
    (
        "Classic|Organic|Wireless|Heavy-Duty|Mini|Premium|Kids'|Eco|Pro|Vintage",
        "Cotton|Steel|Oak|Leather|Glass|Bamboo|Ceramic||",
        "Desk Lamp|Water Bottle|Chair|Backpack|Notebook|Speaker|Frying Pan|T-Shirt|Shelf|Mug",
        "|||(2-pack)|- Black|- Blue|500ml|XL|12 in|v2",
    ),
)


@cache
def english_sentences() -> np.ndarray:
    """Sentences that people wrote, from the language reference that comes with Python."""
    text = " ".join(" ".join(topics[name] for name in sorted(topics)).split())
    sentences = re.split(r"(?<=[.?]) (?=[A-Z])", text)
    plain = re.compile(r"[A-Z][A-Za-z0-9 ,;’()-]{20,220}\.")
    return texts(dict.fromkeys(filter(plain.fullmatch, sentences)))


def _joined(parts: list[np.ndarray], joint: str = " ") -> np.ndarray:
    return texts(joint.join(filter(None, row)) for row in zip(*parts, strict=True))


def free_text(draws: Draws, count: int) -> Column:
    name = draws.pick(("notes", "description", "comment"))
    if draws.english and draws.chance(0.6):
        return name, _joined([draws.among(slot.split("|"), count) for slot in draws.pick(REMARKS)])
    sentences = (
        english_sentences()
        if draws.english and draws.chance(0.7)
        else pool(draws.locale, "sentence")
    )
    parts = [draws.among(sentences, count) for _ in range(draws.between(2, 3))]
    return name, _joined(
        [parts[0], *(np.where(draws.mask(0.5, count), part, "") for part in parts[1:])]
    )


def title(draws: Draws, count: int) -> Column:
    if draws.english and draws.chance(0.4):
        return "title", draws.fake(draws.pick(("catch_phrase", "bs", "job")), count)
    words = [
        np.where(draws.mask(share, count), draws.fake("word", count), "")
        for share in (1, 0.85, 0.5, 0.25, 0.1)
    ]
    titles = _joined(words, "" if draws.locale in ("zh_CN", "ja_JP") else " ")
    sequels = np.where(
        draws.mask(draws.pick((0, 0.03, 0.1)), count),
        draws.among((" 2", " II", "!", ": Part 1", " (2019)", " & Co."), count),
        "",
    )
    return "title", texts(map(draws.pick((str.title, str.capitalize)), titles)) + sequels


def name_parts(draws: Draws, count: int) -> tuple[np.ndarray, np.ndarray]:
    first, last = (pool(draws.locale, part) for part in ("first_name", "last_name"))
    popularity = 1 / (20 + np.arange(len(first)))
    return draws.rng.choice(first, count, p=popularity / popularity.sum()), draws.among(last, count)


def person(draws: Draws, count: int) -> Column:
    if count <= 1000 and draws.chance(0.3):
        return "name", draws.fake("name", count)
    first, last = name_parts(draws, count)
    if draws.locale in ("zh_CN", "ja_JP"):
        return "name", last + first
    layout = draws.pick(("{0} {1}", "{0} {1}", "{0} {1}", "{1}, {0}", "{0[0]}. {1}", "{0}", "{1}"))
    return "name", texts(map(layout.format, first, last))


def company(draws: Draws, count: int) -> Column:
    if draws.chance(0.6):
        return "company", draws.fake("company", count)
    trades = (
        "Medical Center",
        "Brewing Co.",
        "Logistics",
        "High School",
        "& Sons",
        "Holdings, Inc.",
        "Café",
        "Motors",
        "Foods Ltd",
    )
    endings = draws.skewed(trades if draws.english else pool(draws.locale, "company_suffix"), count)
    return "company", draws.fake(draws.pick(("city", "last_name")), count) + " " + endings


def address(draws: Draws, count: int) -> Column:
    if draws.chance(0.5):
        return "address", draws.fake(
            draws.pick(("street_address", "street_address", "address")), count
        )
    numbers = texts(np.ceil(draws.rng.lognormal(5, 1.7, count)).astype(int))
    streets = draws.skewed(draws.fake("street_name", int(draws.scale(20, 1000))), count)
    return "address", numbers + " " + streets if draws.english else streets + " " + numbers


def email(draws: Draws, count: int) -> Column:
    domains = draws.fake(draws.pick(("free_email_domain", "domain_name")), int(draws.scale(1, 500)))
    digits = np.where(draws.mask(0.3, count), texts(draws.rng.integers(100, size=count)), "")
    return "email", draws.fake("user_name", count) + digits + "@" + draws.skewed(domains, count)
