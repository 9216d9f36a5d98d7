"""Write a number or a date as a column writes its own."""

from functools import cached_property

from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.values.date_format import DateFormat
from cellsift.values.dates import split_date
from cellsift.values.slips import calendar_date

_READ = 60


class Writer:
    def __init__(self, column: ColumnProfile) -> None:
        self._column = column

    @cached_property
    def date_format(self) -> DateFormat | None:
        style, values = self._column.date_style, self._column.values
        some = values.gather_every(len(values) // _READ + 1).to_list()
        return DateFormat.of(some, style) if style else None

    def write(self, number: float, instead_of: str = "") -> str | None:
        """A date keeps the time of the text that it replaces. None if the column cannot hold it."""
        style = self._column.date_style
        if not style:
            if number % 1 and self._column.content is Content.COUNT:
                return None
            text = self._column.number_style.write(number)
            return text.zfill(len(instead_of)) if instead_of[:1] == "0" and text.isdigit() else text
        old = split_date(instead_of)
        form = self.date_format
        written = form.write(calendar_date(number), old.tail if old else "") if form else None
        moment = style.read_one(written or "")
        return written if moment and abs(moment.days - number) < 1e-5 else None
