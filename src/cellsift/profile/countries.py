"""Whether a column's form depends on each row's country."""

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile


def varies_by_country(column: ColumnProfile, profile: TableProfile) -> bool:
    """Postcodes and phone numbers do, in a table of several countries."""
    return column.content in (Content.POSTCODE, Content.PHONE) and any(
        other.content is Content.COUNTRY
        and other.counts[other.is_real].max() < 0.98 * other.real_rows
        for other in profile.columns
    )
