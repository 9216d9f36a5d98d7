"""Property tests: the vectorised code against plain Python."""

import re
from collections import Counter
from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cellsift
from cellsift.grouping.dependencies import Dependency
from cellsift.networks import Network
from cellsift.representation.relations.agreement import Agreement
from cellsift.representation.relations.tally import count
from cellsift.support.hashing import Index, encode, hash_texts
from cellsift.values.dates import learn_date_style
from cellsift.values.lexicon import Spellings, load_lexicon
from cellsift.values.number_style import NumberStyle
from cellsift.values.numbers import read_numbers
from cellsift.values.texts import Texts

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
keys = st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 9), max_size=200)


@quick
@given(keys, keys)
def test_an_index_finds_what_a_dict_does(stored, asked):
    places = {key: at for at, key in enumerate(dict.fromkeys(stored))}
    found = Index(np.array([*places], np.uint64)).find(np.array(asked + stored, np.uint64))
    assert found.tolist() == [places.get(key, -1) for key in asked + stored]
    firsts, codes = encode(np.array(stored, np.uint64))
    assert [stored[first] for first in firsts] == [*places]
    assert codes.tolist() == [places[key] for key in stored]


@quick
@given(st.lists(st.text("aB 19-é", max_size=8), min_size=1, max_size=12))
def test_shapes_slots_and_words(values):
    texts = Texts(pl.Series(values))
    classes = [re.sub("[aé]", "a", re.sub(r"\d", "9", value)) for value in values]
    for name, forms in (
        ("pattern", classes),
        ("shape", [re.sub(r"(.)\1+", r"\1", c) for c in classes]),
    ):
        assert (
            len({*zip(forms, texts.shapes[name], strict=True)})
            == len({*forms})
            == len({*texts.shapes[name]})
        )
    numbers = [[*map(int, re.findall(r"\d+", value)), *[-1] * 6][:6] for value in values]
    assert texts.slots.tolist() == numbers
    _, starts, lengths, hashes = texts.words(3, 20)
    words = Spellings(texts, starts, lengths)
    assert words.words().tolist() == re.findall("[abé]{3,}", " ".join(values).lower())
    assert words.hashes.tolist() == hashes.tolist()


def test_a_decimal_is_one_number_and_a_dotted_date_is_three():
    texts = Texts(pl.Series(["(41.25, -87.5)", "1.2.2020", "v1.", "2.5"]))
    assert texts.slots[:, :3].tolist() == [
        [41.25, 87.5, -1],
        [1, 2, 2020],
        [1, -1, -1],
        [2.5, -1, -1],
    ]


def test_the_word_list_knows_slips():
    texts = Texts(pl.Series(["Hospital hosptial hospial hospixtal qzvkwjx"]))
    words, lexicon = Spellings(texts, *texts.words(3, 20)[1:3]), load_lexicon()
    assert lexicon.holds(words.hashes).tolist() == [True, False, False, False, False]
    assert lexicon.is_one_slip_away(words).tolist()[1:] == [True, True, True, False]


@quick
@given(
    st.lists(st.dates(date(1960, 1, 1), date(2040, 1, 1)), max_size=10),
    st.sampled_from(
        ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %B %Y", "%b %d, %Y", "%Y%m%d", "%Y年%m月%d日"]
    ),
)
def test_dates_in_any_style(dates, style):
    dates = [*dates, *[date(2020, 1, 31)] * 3]
    texts = Texts(pl.Series([each.strftime(style) for each in dates]))
    days, impossible = learn_date_style(texts, np.ones(len(dates))).read(texts)
    assert days.tolist() == [(each - date(1970, 1, 1)).days for each in dates]
    assert not impossible.any()


@quick
@given(
    st.integers(-(10**9), 10**9),
    st.sampled_from(["1234.50", "$1,234.50", "1.234,50 €", "1234,5 kg"]),
)
def test_a_number_written_in_a_style_reads_back(cents, example):
    style = NumberStyle.of(pl.Series([example]))
    assert style.write(1234.5) == example
    assert read_numbers(pl.Series([style.write(cents / 100)]), style.mark == ",") == cents / 100


@quick
@given(
    st.lists(
        st.tuples(st.sampled_from(["", "k", "l"]), st.sampled_from(["", "x", "y", "z"])), min_size=1
    )
)
def test_agreement_counts_the_other_rows(rows):
    cells, dependency = pl.DataFrame(rows, ["0", "1"], orient="row"), Dependency((0,), 1)
    agreement = Agreement(dependency, count(dependency, cells))
    claims = agreement.locate(lambda at: hash_texts(cells.to_series(at)))
    for at, ((key, value), claim) in enumerate(zip(rows, claims, strict=True)):
        others = Counter(
            v for row, (k, v) in enumerate(rows) if key and k == key and v and row != at
        )
        assert (agreement.peers[claim], agreement.same[claim]) == (
            others.total(),
            others.pop(value, 0),
        )
        assert agreement.rival_rows[claim] == max(others.values(), default=0)


def test_a_network_gives_each_row_the_same_bits_in_any_batch():
    rng = np.random.default_rng(0)
    weights = tuple(
        rng.normal(0, 0.15, shape).astype(np.float32) for shape in ((60, 96), (96, 16), (16, 1))
    )
    network = Network((), weights, tuple(each[0] for each in weights))
    inputs = rng.normal(size=(60, 3000)).astype(np.float32)
    layer = inputs.T.astype(np.float64)
    for each in weights[:-1]:
        layer = np.maximum(layer @ each + each[0], 0)
    whole = network.run(inputs)
    assert whole[:, -1] == pytest.approx((layer @ weights[-1] + weights[-1][0])[:, 0], abs=0.05)
    assert np.array_equal(network.run(inputs[:, 1001:1004]), whole[1001:1004])


awkward = st.text(max_size=6) | st.sampled_from(
    ["", "1e308", "-0", "inf", "nan", "31/02/2020", "9" * 400, "٣٤"]
)


@settings(quick, max_examples=40)
@given(st.lists(st.tuples(awkward, awkward, awkward), min_size=1, max_size=25))
@pytest.mark.filterwarnings("error")
def test_any_text_gets_a_probability_and_a_reason(rows):
    table = pl.DataFrame(rows, dict.fromkeys("abc", pl.String), orient="row")
    detector = cellsift.Detector(threshold=0).fit(table)
    detector.label_cell(0, "a", wrong=True)
    for result in (detector.detect(), detector.detect(table.rename({"a": "b", "b": "a"}))):
        assert result.errors["probability"].is_between(0, 1).sum() == 3 * len(rows)
        assert result.errors["reason"].str.len_chars().gt(10).sum() == 3 * len(rows)
