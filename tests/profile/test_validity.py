import polars as pl
import pytest

from cellsift.profile.content import Content
from cellsift.profile.validity import TYPES, is_valid

EXAMPLES = {
    Content.EMAIL: (["ann@example.com"], ["ann@example", "ann"]),
    Content.URL: (["https://example.com/a", "example.com"], ["https:/example.com", "none"]),
    Content.PHONE: (["+44 20 7946 0958", "(212) 555-0100"], ["+1 212 555 01", "12"]),
    Content.POSTCODE: (["LS1 4AB", "02134"], ["Leeds"]),
    Content.COUNTRY: (["DE", "DEU", "South Korea", "Côte d'Ivoire"], ["SP", "Narnia"]),
    Content.REGION: (["TX", "Bayern"], ["Narnia"]),
    Content.CURRENCY: (["EUR"], ["EURO"]),
    Content.LANGUAGE: (["pt-BR", "German"], ["jp"]),
}


@pytest.mark.parametrize("content", TYPES)
def test_each_type_tells_valid_from_invalid(content):
    valid, invalid = EXAMPLES[content]
    assert is_valid(content, pl.Series(valid)).all()
    assert not is_valid(content, pl.Series(invalid)).any()
