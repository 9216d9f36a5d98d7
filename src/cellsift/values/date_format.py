"""Write a date the way that a column writes its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from cellsift.values.dates import DateParts, DateStyle, Order, read_moments, split_date, with_time
from cellsift.values.months import MONTH_NAMES, month_number


@dataclass(frozen=True)
class DateFormat:
    style: DateStyle
    places: tuple[int, ...]
    """Where the year, the month and the day stand."""
    separators: tuple[str, ...]
    year_digits: int
    padded: bool
    months: tuple[str, ...]
    """Their names as the column writes them; empty if it writes numbers."""
    tail: str | None
    """What follows every date, such as nothing or ` 00:00`; None if the dates have times."""

    @staticmethod
    def of(values: Sequence[str], style: DateStyle) -> "DateFormat | None":
        """How most of these values write a date. A few dozen of a column's are enough."""
        splits = [split for text in values if style.read_one(text) and (split := split_date(text))]
        if not splits:
            return None
        layouts = [(s.places(style.order), s.between[1:]) for s in splits]
        places, separators = layout = Counter(layouts).most_common(1)[0][0]
        usual = [split for split, own in zip(splits, layouts, strict=True) if own == layout]
        small = [s.parts[at] for s in usual for at in places[1:] if s.parts[at].isdecimal()]
        small = [part for part in small if int(part) < 10]
        tail, count = Counter(split.tail for split in usual).most_common(1)[0]
        return DateFormat(
            style,
            places,
            separators,
            4 if 2 * sum(len(s.parts[places[0]]) == 4 for s in usual) >= len(usual) else 2,
            4 * sum(len(part) == 1 for part in small) <= len(small),
            _month_names([s.parts[places[1]] for s in usual]) if style.named_month else (),
            tail if count >= 0.9 * len(usual) and _is_midnight(tail) else None,
        )

    def write(self, day: date, tail: str = "") -> str | None:
        """None if the year would be read back in another century.

        `tail` is the time, as it is to be written. Midnight takes the column's own form.
        """
        if self.year_digits == 2 and not 0 <= day.year - self.style.first_year < 100:
            return None
        if self.tail is not None and _is_midnight(tail):
            tail = self.tail
        width = 2 if self.padded else 1
        month = self.months[day.month - 1] if self.months else str(day.month).zfill(width)
        fields = (str(day.year)[-self.year_digits :], month, str(day.day).zfill(width))
        first, second, third = (fields[self.places.index(at)] for at in range(3))
        return first + self.separators[0] + second + self.separators[1] + third + tail

    def rewrite(self, text: str) -> dict[Order, str]:
        """`text` in this format, by the order of parts that it is read in. It may have two."""
        if not (split := split_date(text)):
            return {}
        own = self.style.read_one(text) if self.fits(split) else None
        moments = {self.style.order: own} if own else read_moments(text, self.style.first_year)
        written = {order: self.write(each.day, split.tail) for order, each in moments.items()}
        return {order: each for order, each in written.items() if each and each != text}

    def fits(self, split: DateParts) -> bool:
        """Whether a date has these separators, and its month and year where this has them."""
        named_at = self.places[1] if self.months else None
        has_layout = split.between[1:] == self.separators and split.named_at == named_at
        return has_layout and len(split.parts[self.places[0]]) == self.year_digits


def _is_midnight(tail: str) -> bool:
    moment = with_time(date.min, tail)
    return not (moment.seconds or moment.rest) and moment.offset is None


def _month_names(seen: list[str]) -> tuple[str, ...]:
    """The commonest spelling of each month; those not seen follow the language of the rest."""
    commonest = {month_number(name): name for name, _ in Counter(seen).most_common()[::-1]}

    def fit(names: tuple[str, ...]) -> int:
        return sum(
            any(each.lower().startswith(name.lower()) for each in names)
            for name in commonest.values()
        )

    length = None if 4 * sum(len(name) > 4 for name in seen) > len(seen) else 3
    case = str.upper if seen[0].isupper() else str.lower if seen[0].islower() else str.capitalize
    names = max(MONTH_NAMES.values(), key=fit)
    short = [name[:length] if month_number(name[:length]) else name[:4] for name in names]
    return tuple(commonest.get(number, case(name)) for number, name in enumerate(short, 1))
