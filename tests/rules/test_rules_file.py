"""Reading and writing the file."""

import sqlite3
import tomllib
from contextlib import closing

import polars as pl
import pytest

import cellsift
from cellsift import CellsiftError
from cellsift.rules.kinds import STATED_KINDS

TABLE = pl.DataFrame(
    {"n": ["1", "2", "30"], "day": ["2024-01-05"] * 3, "end": ["2024-01-09"] * 3, "name": [*"abc"]}
)


def holds(text):
    return f'kind = "expression" | column = "n" | holds = """{text}"""'


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('column = "n"', "'kind' is missing"),
        ('kind = "uniqe" | column = "n"', "Did you mean 'unique'"),
        ('kind = "unique"', "'column' is missing"),
        ('kind = "unique" | column = "Name"', "Did you mean 'name'"),
        ('kind = "unique" | column = "nmae" | enabled = false', "no column 'nmae'"),
        ('kind = "unique" | column = "n" | enabled = "no"', "true or false"),
        ('kind = "unique" | column = "n" | enable = false', "Did you mean 'enabled'"),
        ('kind = "unique" | column = "n" | keys = ["n"]', "both its column"),
        ('kind = "check_digits" | column = "n"', "only ever learned"),
        ('kind = "determines" | column = "n"', "'keys' is missing"),
        ('kind = "determines" | column = "n" | keys = ["zip"]', "no column 'zip'"),
        ('kind = "allowed" | column = "n" | values = "a"', "square brackets"),
        ('kind = "allowed" | column = "n" | values = []', "one or more"),
        ('kind = "range" | column = "n"', "neither 'min' nor 'max'"),
        ('kind = "range" | column = "n" | minimum = 1', "no field 'minimum'"),
        ('kind = "range" | column = "n" | min = 2 | max = 1', "above 'max'"),
        ('kind = "range" | column = "n" | min = "5"', "neither a number nor a date"),
        ('kind = "range" | column = "n" | min = nan', "neither a number nor a date"),
        ('kind = "range" | column = "n" | min = 2024-01-01', "holds numbers"),
        ('kind = "range" | column = "day" | min = 3', "holds dates"),
        ('kind = "pattern" | column = "n" | regex = "a("', "unclosed group"),
        ('kind = "pattern" | column = "n" | regex = "a)(b"', "unopened group"),
        ('kind = "type" | column = "n" | name = "emial"', "Did you mean 'email'"),
        ('kind = "references" | column = "n" | table = "gone.csv" | key = "id"', "gone.csv"),
        (holds("n >"), "cannot be worked out"),
        (holds("n > 1 and more"), "no column 'more'"),
        (holds("n + 1"), "true or false"),
        (holds("name > 1"), "cannot compare"),
        (holds("'n' = 'm'"), "names no column"),
        (holds('"end" - day < 30'), "INTERVAL '30 days'"),
        (holds("n < avg(n)"), "holds"),
        (holds("n > lag(n) OVER (ORDER BY day)"), "other rows"),
        (holds("n in (select n from self)"), "subquery"),
        (holds("n in (from READ_CSV('rules.toml'))"), "subquery"),
        (holds("n > 1) from self -- "), "one condition"),
        (holds("n > 1) or (n < 1"), "cannot be worked out"),
        (holds("__import__('os').system(n)"), "cannot be worked out"),
    ],
)
def test_a_bad_rule_gets_one_message_that_names_it(rules_file, rule, cause):
    with pytest.raises(CellsiftError) as caught:
        cellsift.scan(TABLE, rules=rules_file('kind = "not_empty" | column = "n"', rule))
    assert "rules.toml, rule 2" in str(caught.value)
    assert cause in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"format = 2", "Upgrade cellsift"),
        (b"id,name\n1,a\n", "not valid TOML.*line 1"),
        (b'[[rule]]\nregex = "\\d"', "single quotes"),
        (b"# \xff", "not UTF-8"),
        (b'[rule]\nkind = "unique"', "double brackets"),
        (b'[[rules]]\nkind = "unique"', "Did you mean 'rule'"),
        (b"[options]\ntreshold = 0.9", r"\[options\].*Did you mean 'threshold'"),
        (b"[options]\nthreshold = 90", r"\[options\].*from 0 to 1"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, cause):
    (path := tmp_path / "rules.toml").write_bytes(text)
    with pytest.raises(CellsiftError, match=rf"rules\.toml.*{cause}"):
        cellsift.Detector(rules=path)


def test_the_files_options_yield_to_those_given(rules_file, tmp_path):
    options = (
        'encoding = "utf-16"\nthreshold = 0.9\nseed = 4\nignore = "n"\naccept = {name = ["a"]}'
    )
    rules = rules_file(head=f"\ufeff[options]\n{options}")
    (path := tmp_path / "t.csv").write_text(TABLE.write_csv(), encoding="utf-16")
    detector = cellsift.Detector(threshold=0.5, ignore=["day"], rules=rules).fit(path)
    assert (detector.threshold, detector.seed, detector.ignore) == (0.5, 4, ("n", "day"))
    assert detector.accept == {"name": ("a",)}
    assert cellsift.Detector(rules=rules).threshold == 0.9


def test_a_database_may_hold_the_keys(rules_file, tmp_path):
    with closing(sqlite3.connect(tmp_path / "keys.db")) as database:
        database.executescript("create table t (id); insert into t values (1), (2)")
    rules = rules_file(
        'kind = "references" | column = "n" | table = "sqlite:///keys.db" | table_name = "t" | '
        'key = "id"'
    )
    assert cellsift.scan(TABLE, rules=rules).errors.filter(probability=1)["row"].to_list() == [2]


@pytest.fixture
def written(orders, tmp_path):
    cellsift.Detector().fit(orders).save_rules(path := tmp_path / "learned.toml")
    return path


def test_the_written_file_changes_no_finding(orders, written):
    assert cellsift.scan(orders, rules=written).errors.equals(cellsift.scan(orders).errors)


def test_each_written_rule_has_a_comment_and_none_follows_from_others(written):
    text = written.read_text(encoding="utf-8")
    rules = tomllib.loads(text)["rule"]
    assert text.count(" rows)\n[[rule]]\n") == len(rules)
    follows = [(*r["keys"], r["column"]) for r in rules if r["kind"] == "determines"]
    assert ("zip", "city") in follows
    assert not {("zip", "city"), ("city", "state"), ("zip", "state")} <= set(follows)
    assert not any(key == "order_id" for key, *_ in follows)


def test_a_written_rule_is_stated_by_deleting_one_line(orders, written):
    blocks = written.read_text(encoding="utf-8").split("\n\n")
    statable = [b for b in blocks if any(f'kind = "{kind}"' in b for kind in STATED_KINDS)]
    written.write_text("\n".join(statable).replace("learned = true", ""), encoding="utf-8")
    table = pl.read_csv(orders, infer_schema=False)
    errors = cellsift.scan(pl.concat([table, table.head(1)]), rules=written).errors
    assert errors.filter(probability=1, column="order_id")["row"].to_list() == [0, 400]


def test_every_written_rule_can_be_switched_off(orders, written):
    text = written.read_text(encoding="utf-8")
    written.write_text(text.replace("learned = true", "enabled = false"), encoding="utf-8")
    left = tomllib.loads(cellsift.Detector(rules=written).fit(orders).learned_rules())
    assert not [rule for rule in left.get("rule", []) if rule in tomllib.loads(text)["rule"]]


def test_a_learned_rule_can_be_switched_off(rules_file):
    zips = [f"{80200 + row % 8}" for row in range(400)]
    cities = [("Denver", "Aurora", "Golden", "Boulder")[row % 4] for row in range(400)]
    table = pl.DataFrame({"zip": zips, "city": [*cities[:-1], "Denver"]})
    assert cellsift.scan(table).errors["row"].to_list() == [399]
    rules = rules_file('kind = "determines" | keys = ["zip"] | column = "city" | enabled = false')
    assert cellsift.scan(table, rules=rules).errors.is_empty()


def test_a_later_file_switches_off_a_rule_that_the_model_has(rules_file):
    detector = cellsift.Detector(rules=rules_file('kind = "range" | column = "n" | max = 5'))
    detector.fit(TABLE).label(0)
    detector.add_rules(rules_file('kind = "allowed" | column = "name" | values = ["a", "c"]'))
    assert detector.detect().errors.filter(probability=1)["row"].to_list() == [1, 2]
    detector.add_rules(rules_file('kind = "range" | column = "n" | enabled = false'))
    assert detector.detect().errors.filter(probability=1)["row"].to_list() == [1]
    assert list(detector.labels) == [0]
