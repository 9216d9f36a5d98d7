from copy import copy

import pytest

from cellsift import Guard
from tests.guard.feed import day, days


@pytest.fixture(scope="session")
def fitted():
    return Guard().fit(days(22))


@pytest.fixture
def guard(fitted):
    """Fitted on three weeks and a Monday. A test may change it."""
    return copy(fitted)


@pytest.fixture(scope="session")
def tuesday():
    """The healthy batch that comes next."""
    return day(22)
