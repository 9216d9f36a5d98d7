"""Identifiers and other machine-made values."""

import string
import uuid

import numpy as np

from training.business.draws import Column, Draws, texts

PREFIXES = (
    "ORD-",
    "INV",
    "C",
    "EMP",
    "#",
    "SKU-",
    "TX_",
    "PO/",
    "A-",
    "usr_",
    "2024-",
    "REF ",
    "tt",
)
ALPHABETS = {
    "#": string.digits,
    "?": string.ascii_uppercase,
    "*": string.ascii_uppercase + string.digits,
    "~": "0123456789abcdef",
}
CODES = (
    "??-####",
    "???###",
    "?##.#",
    "####-??",
    "******",
    "??## ???",
    "###-##-####",
    "#.#.##",
    "####-####",
    "1Z****************",
    "??##?",
    "#############",
    "##-#######",
    "~~:~~:~~:~~:~~:~~",
    "???",
)
PHONES = (
    "###-###-####",
    "(###) ###-####",
    "2#########",
    "+1 ### ### ####",
    "###.###.####",
    "+44 7### ######",
    "0## ########",
    "+7 (9##) ###-##-##",
)


def filled(draws: Draws, template: str, count: int) -> np.ndarray:
    """The template with each mark of ALPHABETS replaced by a random character."""
    letters = [draws.rng.choice(list(ALPHABETS.get(mark, mark)), count) for mark in template]
    return np.stack(letters, axis=1).view(f"U{len(template)}").ravel().astype(object)


def identifiers(draws: Draws, count: int) -> np.ndarray:
    """`count` distinct keys."""
    kind = draws.weighted({"sequence": 5, "gapped": 3, "scattered": 2, "uuid": 1, "hash": 1})
    if kind == "uuid":
        return texts(uuid.UUID(bytes=draws.rng.bytes(16), version=4) for _ in range(count))
    if kind == "hash":
        return filled(draws, draws.pick("~*") * draws.pick((12, 16, 24, 32, 40)), count)
    density = {
        "sequence": 1.0,
        "gapped": draws.scale(0.1, 0.95),
        "scattered": draws.scale(1e-5, 0.01),
    }
    start = draws.pick((0, 0, 1000, 10_000, draws.between(100, 9_000_000)))
    numbers = start + np.cumsum(draws.rng.geometric(density[kind], count))
    if draws.chance(0.8 if kind == "scattered" else 0.2):
        draws.rng.shuffle(numbers)
    prefix = draws.pick(PREFIXES) if draws.chance(0.45) else ""
    width = (
        len(str(numbers.max())) + draws.between(0, 2)
        if draws.chance(0.6 if prefix else 0.15)
        else 0
    )
    return texts(prefix + str(number).zfill(width) for number in numbers.tolist())


def reference(draws: Draws, count: int) -> Column:
    return "reference", identifiers(draws, count)


def code(draws: Draws, count: int) -> Column:
    """One pattern, or a few that are all legitimate."""
    kinds = draws.pick((1, 1, 1, 2, 3))
    variants = np.stack([filled(draws, draws.pick(CODES), count) for _ in range(kinds)])
    return draws.pick(("code", "serial", "account")), variants[
        draws.rng.integers(kinds, size=count), np.arange(count)
    ]


def phone(draws: Draws, count: int) -> Column:
    if draws.chance(0.15):
        return "phone", draws.fake("phone_number", count)
    return "phone", filled(draws, draws.pick(PHONES), count)


def machine_text(draws: Draws, count: int) -> Column:
    provider = draws.pick(
        (
            "ipv4",
            "file_name",
            "iban",
            "isbn13",
            "hex_color",
            "user_name",
            "mime_type",
            "postcode",
            "postcode",
            "domain_name",
        )
    )
    return provider.replace("_", " "), draws.fake(provider, count)


def link(draws: Draws, count: int) -> Column:
    if draws.chance(0.5):
        return "website", draws.fake(draws.pick(("url", "uri")), count)
    site = draws.fake("url", 1)[0] + draws.pick(("item/", "view?id=", "docs/files/"))
    return "url", site + identifiers(draws, count) + draws.pick(("", "", ".pdf", ".jpg", "/"))
