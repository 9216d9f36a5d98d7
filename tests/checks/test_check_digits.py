from stdnum import ean, iban

from cellsift.checks import check_digits
from tests.checks.flagging import changed, flags, rng, rules


def isbns(count):
    stems = (f"978{number}" for number in rng().integers(10**8, 10**9, count))
    return [stem + ean.calc_check_digit(stem) for stem in stems]


def mistyped(code):
    return code[:-1] + str((int(code[-1]) + 1) % 10)


def test_the_scheme_is_learned_from_the_values_of_a_small_sheet():
    codes = isbns(10)
    found = flags(check_digits, {"ref": changed(codes, {3: mistyped(codes[3])})})
    assert found.keys() == {(3, "ref")}
    assert "ISBN" in found[3, "ref"].reason


def test_an_iban_with_two_digits_swapped_is_found():
    accounts = [f"37040044{n}" for n in rng().integers(10**9, 10**10, 12)]
    codes = [f"DE{iban.calc_check_digits('DE00' + each)}{each}" for each in accounts]
    codes[5] = codes[5].replace("37040044", "73040044")
    assert flags(check_digits, {"account": codes}).keys() == {(5, "account")}


def test_numbers_that_pass_only_by_chance_have_no_scheme():
    assert not rules(check_digits, {"id": rng().integers(10**9, 10**10, 500)})


def test_a_later_batch_is_flagged_when_all_of_it_fails():
    codes = isbns(40)
    later = {"ref": [*map(mistyped, codes[20:39]), codes[39]]}
    assert len(flags(check_digits, {"ref": codes[:20]}, later)) == 19
