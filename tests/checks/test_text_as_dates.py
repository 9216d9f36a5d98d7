from cellsift.checks import text_as_dates
from tests.checks.flagging import flags


def test_a_gene_that_became_a_date_is_found():
    genes = ["TP53", "BRCA1", "2-Sep", "EGFR", "MYC", "KRAS", "PTEN", "APC", "RB1", "VHL"]
    assert flags(text_as_dates, {"gene": genes}).keys() == {(2, "gene")}


def test_a_column_of_such_dates_is_right():
    assert not flags(text_as_dates, {"visit": [f"{day}-Sep" for day in range(1, 20)]})
