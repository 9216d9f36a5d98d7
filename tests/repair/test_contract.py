"""What the detector relies on, whatever the cells hold."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cellsift.repair import memo

PIECES = [
    *"019aZ .,-/%e\0\2\n²٣é東İß\\(",
    "Jan",
    "N/A",
    "2021",
    "12.0",
    "oz",
    "9" * 40,
    "&amp;",
    "1e99",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


@settings(
    max_examples=40,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(TEXTS, min_size=3, max_size=12), st.lists(TEXTS, max_size=3), st.integers(1, 6))
def test_any_text_gets_a_sound_answer_in_any_batch(bench, values, corrections, repeats):
    cells = values + values[:2] * repeats
    table, fresh = (bench(cells, dict(enumerate(corrections)), other=cells[::-1]) for _ in "ab")
    suspects = table.suspects(range(len(values)), probability=0.9)
    together = table.repairer.suggest(suspects, table.cells)
    later, first = (
        fresh.repairer.suggest(part, fresh.cells) for part in (suspects[1:], suspects[:1])
    )
    assert together.equals(pl.concat([first, later]))
    for value, (suggestion, confidence, safe, *_) in zip(values, together.rows(), strict=True):
        assert suggestion != value
        assert 0 <= confidence <= 1
        assert suggestion is not None or (confidence == 0 and not safe)


def test_a_long_number_between_dashes_is_no_date(bench):
    assert bench(["2021-123456789012-01"] * 3).suggest(0).suggestion is None


def test_no_suspects_give_an_empty_frame(bench):
    table = bench(["a", "b"])
    result = table.repairer.suggest(table.suspects([0]).clear(), table.cells)
    assert result.columns == ["suggestion", "confidence", "safe", "basis", "rewrite"]
    assert result.is_empty()


def test_like_cells_get_one_answer_whatever_their_probability(bench):
    table = bench(["denver", *["Denver", "Austin"] * 50])
    first, *others = (table.suggest(0, probability=p) for p in (0.5, 0.51, 1))
    assert (first.suggestion, first.safe) == ("Denver", True)
    assert others == [first, first]


def test_a_value_that_the_reference_lacks_is_mended(bench):
    reference, batch = bench(["Denver", "Austin"] * 50), bench(["Austni"])
    assert reference.repairer.suggest(batch.suspects([0]), batch.cells)[0, "suggestion"] == "Austin"


def test_threads_can_share_a_repairer(bench):
    values = ["Denvr", "Austni", "12 kg", "14 kg", *["Denver", "Austin"] * 50]
    shared, own = bench(values, {2: "12"}), bench(values, {2: "12"})
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shared.suggest, range(4))) == list(map(own.suggest, range(4)))


def test_a_key_is_worked_out_once_until_too_many_are_kept(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_KEPT", 2)
    asked, remembered = [], memo.Memo()

    def shout(keys):
        asked.append("".join(keys))
        return map(str.upper, keys)

    for keys in ("aba", "bc", "ca"):
        assert remembered.answers(keys, shout) == list(keys.upper())
    assert asked == ["ab", "c", "ca"]
