"""Numbers and dates that systems and people write where a value is missing."""

import numpy as np

from cellsift.support.arrays import Floats, Mask
from cellsift.values.slips import days_of

_NINES = [10.0**digits - last for digits in range(2, 13) for last in (1, 0.1, 0.01)]
_SURVEY_CODES = [digit * (10**size // 9) for digit in (7, 8) for size in range(3, 8)]
_SURVEY_CODES += [10**size - last for size in range(3, 8) for last in (2, 3)]
_MACHINE_LIMITS = [2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 1e20, 1e30]
_PLAIN = np.round([*_NINES, *_SURVEY_CODES, *_MACHINE_LIMITS], 2)
_PLAIN_NUMBERS = np.sort([*_PLAIN, *-_PLAIN, -77, -88, -98, -666666666, -222222222, -555555555])
_NUMBERS = np.sort([*_PLAIN_NUMBERS, -9, -1, 0])
_FIRST_DAYS = (1, 100, 1000, 1601, 1753, 1800, 1900, 1901, 1904, 1960, 1970, 2100, 3000, 9999)
_LAST_DAYS = (1899, 1969, 2049, 2099, 2999, 4712, 9999)
_OTHER_DAYS = (
    (1899, 12, 30),
    (1111, 11, 11),
    (9999, 9, 9),
    (1858, 11, 17),
    (2038, 1, 19),
    (2079, 6, 6),
)
_DATES = np.sort(
    [days_of(year) for year in _FIRST_DAYS]
    + [days_of(year, 12, 31) for year in _LAST_DAYS]
    + [days_of(*parts) for parts in _OTHER_DAYS]
)


def is_sentinel(numbers: Floats, are_dates: bool = False, plainly: bool = False) -> Mask:
    """`plainly` leaves out 0, -1 and -9, which are usually just numbers."""
    listed = _DATES if are_dates else _PLAIN_NUMBERS if plainly else _NUMBERS
    numbers = np.floor(numbers) if are_dates else numbers
    return listed.take(np.searchsorted(listed, numbers), mode="clip") == numbers
