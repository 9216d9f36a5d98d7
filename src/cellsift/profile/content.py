"""What a column holds, from its values first and its header second."""

from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from cellsift.profile.column import ColumnProfile


class Content(StrEnum):
    EMPTY = "empty"
    DATE = "date"
    YEAR = "year"
    MONEY = "money"
    COUNT = "count"
    MEASURE = "measure"
    LATITUDE = "latitude"
    LONGITUDE = "longitude"
    ID = "id"
    """Names one thing and means nothing else: a serial number, a hash."""
    CODE = "code"
    """Letters and digits in which any character may tell two things apart: a model, a grade."""
    CHECKED_CODE = "checked_code"
    EMAIL = "email"
    URL = "url"
    PHONE = "phone"
    POSTCODE = "postcode"
    COUNTRY = "country"
    REGION = "region"
    CURRENCY = "currency"
    LANGUAGE = "language"
    CATEGORY = "category"
    NAME = "name"
    PROSE = "prose"


def content_of(column: "ColumnProfile") -> Content:
    if not column.real_rows:
        return Content.EMPTY
    if column.date_style:
        return Content.DATE
    if column.share(np.isfinite(column.numbers)) > 0.7:
        whole = column.share(column.numbers == np.rint(column.numbers)) > 0.95
        return Content.COUNT if whole else Content.MEASURE
    if column.share(column.values.str.contains(r"^\S*\d\S*$")) > 0.7:
        return Content.CODE
    if column.share(column.counts > 2) > 0.7:
        return Content.CATEGORY
    return Content.PROSE if column.share(column.texts.lengths > 50) > 0.3 else Content.NAME
