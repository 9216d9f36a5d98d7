"""When two texts are spellings of one name."""

import polars as pl

_SHORT_FORMS = {
    "and": "und et",
    "avenue": "ave av",
    "boulevard": "blvd",
    "building": "bldg",
    "center": "centre ctr",
    "company": "co",
    "corporation": "corp",
    "department": "dept",
    "drive": "dr",
    "east": "e",
    "fort": "ft",
    "highway": "hwy",
    "incorporated": "inc",
    "international": "intl",
    "lane": "ln",
    "limited": "ltd",
    "mount": "mt",
    "north": "n",
    "parkway": "pkwy",
    "road": "rd",
    "south": "s",
    "st": "street saint sankt",
    "suite": "ste",
    "west": "w",
}
FULL_FORMS = {short: full for full, shorts in _SHORT_FORMS.items() for short in shorts.split()}
LEGAL_FORMS = frozenset(
    {"incorporated", "limited", "company", "corporation", "llc", "llp", "plc", "gmbh", "ag", "bv"}
)


def unaccented(texts: pl.Series) -> pl.Series:
    """In lower case, without the accents of Latin letters."""
    lower = texts.str.to_lowercase()
    if lower.str.len_bytes().sum() == lower.str.len_chars().sum():
        return lower
    bare = lower.str.normalize("NFKD").str.replace_all(r"([a-z])[\x{300}-\x{36F}]+", "$1")
    return bare.str.replace_many(["ß", "ø", "ł", "đ", "ı", "’"], ["ss", "o", "l", "d", "i", "'"])


def loose_form(texts: pl.Series) -> pl.Series:
    """The same for texts that differ only in case, accents, spaces and punctuation.

    Marks that carry meaning stay: a sign, a mark between two numbers, a grade's minus or star.
    """
    marks = r"""[\s.,;:'"`´“”‘!_/()\-–—\x{200B}\x{FEFF}]+"""
    kept = unaccented(texts).str.strip_chars().str.replace_all("&", "and", literal=True)
    kept = kept.str.replace_all(r"([0-9])\.([0-9])|(?:^| )\.([0-9])", "$1·$2$3")
    kept = kept.str.replace_all(rf"([0-9]){marks}([0-9])", "$1~$2")
    kept = kept.str.replace_all(r"(?:^|[ (:,])-([0-9])|^(.{1,4})-$", "$2−$1")
    return kept.str.replace_all(marks, "").str.replace(r"(.{4}[^*])\*+$", "$1")


def full_words(texts: pl.Series) -> pl.DataFrame:
    """Each `word` of the text `at` each place, without case or accents and written out in full."""
    plain = unaccented(texts).str.replace_all("&", " and ", literal=True)
    words = plain.str.replace_all(r"(^|[^0-9])\.|'", "$1").str.extract_all(r"[^ ,;()]+")
    frame = words.to_frame("word").with_row_index("at").explode("word").drop_nulls()
    return frame.with_columns(pl.col("word").replace(FULL_FORMS))
