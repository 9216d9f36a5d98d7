import numpy as np

from cellsift.checks import scientific_ids
from tests.checks.flagging import changed, flags, rng, suggestions


def test_a_rounded_id_is_found_and_its_digits_are_not_invented():
    table = {"ref": changed(rng().integers(7 * 10**11, 8 * 10**11, 30), {4: "7.25723E+11"})}
    assert suggestions(scientific_ids, table) == {(4, "ref"): None}


def test_a_column_of_barcodes_may_be_rounded_throughout():
    assert len(flags(scientific_ids, {"barcode": [f"4.{n}E+12" for n in range(101, 121)]})) == 20


def test_a_large_measure_may_be_written_so():
    assert not flags(
        scientific_ids, {"mass": [f"{10**each:.3E}" for each in np.arange(5, 25, 0.5)]}
    )
