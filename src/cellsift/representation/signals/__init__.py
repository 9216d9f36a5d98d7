"""Evidence about a value on its own, in terms that mean the same in any column."""

from cellsift.representation.signals.frequency import Frequency
from cellsift.representation.signals.grams import Grams
from cellsift.representation.signals.markers import Markers
from cellsift.representation.signals.neighbours import Neighbours
from cellsift.representation.signals.quantities import Quantities
from cellsift.representation.signals.shapes import Shapes
from cellsift.representation.signals.signal import Signal
from cellsift.representation.signals.words import Words

SIGNALS: tuple[type[Signal], ...] = (
    Frequency,
    Markers,
    Shapes,
    Grams,
    Neighbours,
    Words,
    Quantities,
)
VALUE_FEATURES = tuple(name for signal in SIGNALS for name in signal.FEATURES)
