"""The kinds of rule that a user can state.

A learned rule weighs its exceptions against its support. A stated one has none: it is exact.
"""

from cellsift.rules.kinds.base import StatedRule
from cellsift.rules.kinds.expression import Expression
from cellsift.rules.kinds.groups import Determines, Unique
from cellsift.rules.kinds.lists import Allowed, References
from cellsift.rules.kinds.values import NotEmpty, Pattern, Range, Type

_CLASSES = (Allowed, Determines, Expression, NotEmpty, Pattern, Range, References, Type, Unique)
STATED_KINDS: dict[str, type[StatedRule]] = {each.kind: each for each in _CLASSES}
