"""Thrift's compact protocol, in which Parquet writes its footer and its page headers.

Fields are kept by number, with no schema, so those of later versions of the format pass through.
"""

from dataclasses import dataclass
from typing import Any

BOOL, _FALSE, _BYTE, _I16, I32, I64, _DOUBLE, BINARY, LIST, _SET, _MAP, STRUCT = range(1, 13)
_FIXED_SIZES = {BOOL: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}
_SHORT = 15
"""The largest step between fields, and the first length of a list, that half a byte holds."""


@dataclass(frozen=True)
class Struct:
    fields: dict[int, tuple[int, Any]]
    """Each field's type and value. A list's value is its items' type and the items."""

    def __contains__(self, number: int) -> bool:
        return number in self.fields

    def __getitem__(self, number: int) -> Any:
        kind, value = self.fields[number]
        return value[1] if kind == LIST else value

    def get(self, number: int, default: Any = None) -> Any:
        return self[number] if number in self else default  # noqa: SIM401

    def changed(self, values: dict[int, Any]) -> "Struct":
        """With other values in those of the fields that it has; None removes one."""
        fields = dict(self.fields)
        for number in values.keys() & fields.keys():
            (kind, old), new = fields.pop(number), values[number]
            if new is not None:
                fields[number] = kind, (old[0], new) if kind == LIST else new
        return Struct(fields)

    def __bytes__(self) -> bytes:
        pieces, previous = [], 0
        for number in sorted(self.fields):
            kind, value = self.fields[number]
            tag = _FALSE if kind == BOOL and not value else kind
            if 0 < number - previous <= _SHORT:
                pieces.append(bytes([(number - previous) << 4 | tag]))
            else:
                pieces.append(bytes([tag]) + _written(_I16, number))
            if kind != BOOL:
                pieces.append(_written(kind, value))
            previous = number
        return b"".join(pieces) + b"\0"


class Reader:
    """Damage raises `LookupError` or `ValueError`."""

    def __init__(self, data: Any, position: int = 0) -> None:
        self._data, self.position = data, position

    def struct(self) -> Struct:
        fields: dict[int, tuple[int, Any]] = {}
        number = 0
        while tag := self._byte():
            step, kind = divmod(tag, 16)
            number = number + step if step else self._value(_I16)
            is_truth = kind in (BOOL, _FALSE)
            fields[number] = (BOOL, kind == BOOL) if is_truth else (kind, self._value(kind))
        return Struct(fields)

    def _value(self, kind: int) -> Any:
        if kind in (_I16, I32, I64):
            zigzag = self._varint()
            return (zigzag >> 1) ^ -(zigzag & 1)
        if kind == STRUCT:
            return self.struct()
        if kind == LIST:
            size, item = divmod(self._byte(), 16)
            size = self._varint() if size == _SHORT else size
            return item, [self._value(item) for _ in range(size)]
        size = self._varint() if kind == BINARY else _FIXED_SIZES[kind]
        start, self.position = self.position, self.position + size
        if self.position > len(self._data):
            raise ValueError("a value runs past the end")
        return self._data[start : self.position]

    def _byte(self) -> int:
        self.position += 1
        return self._data[self.position - 1]

    def _varint(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            number |= ((byte := self._byte()) & 0x7F) << shift
            if byte < 0x80:
                return number
        raise ValueError("a number has no end")


def varint(number: int) -> bytes:
    written = bytearray()
    while number >= 0x80:
        written.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*written, number])


def _written(kind: int, value: Any) -> bytes:
    if kind in (_I16, I32, I64):
        return varint((value << 1) ^ (value >> 63))
    if kind == LIST:
        item, items = value
        opening = bytes([min(len(items), _SHORT) << 4 | item])
        size = varint(len(items)) if len(items) >= _SHORT else b""
        return opening + size + b"".join(_written(item, each) for each in items)
    return varint(len(value)) + value if kind == BINARY else bytes(value)
