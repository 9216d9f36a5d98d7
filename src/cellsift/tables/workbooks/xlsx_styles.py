"""The cell styles of an .xlsx workbook. A date is a number in a style that shows it as a date."""

import re

_LIST = re.compile(rb"(<(?:\w+:)?cellXfs\b[^>]*+(?<!/)>)(.*?)(</(?:\w+:)?cellXfs>)", re.DOTALL)
_STYLE = re.compile(rb"<((?:\w+:)?xf)\b(?:[^>]*/>|.*?</\1>)", re.DOTALL)
_FORMAT = re.compile(rb"""\snumFmtId=["'](\d+)["']""")
_APPLIES = re.compile(rb"""\sapplyNumberFormat=["']\w+["']""")
_COUNT = re.compile(rb"""(?<=count=["'])\d+""")


class Styles:
    def __init__(self, xml: bytes) -> None:
        self._xml, self._list = xml, _LIST.search(xml)
        self._styles = [each[0] for each in _STYLE.finditer(self._list[2])] if self._list else []
        self._given = len(self._styles)

    def formatted_like(self, own: int, model: int) -> int:
        """A style with the fill, font and borders of `own` and the number format of `model`."""
        if max(own, model) >= len(self._styles):
            return model
        if (wanted := self._format(model)) == self._format(own):
            return own
        if (bare := self._unformatted(own)) == self._unformatted(model):
            return model
        style = re.sub(rb"xf\b", b'xf numFmtId="%s" applyNumberFormat="1"' % wanted, bare, count=1)
        if style not in self._styles:
            self._styles.append(style)
        return self._styles.index(style)

    def changed_xml(self) -> bytes | None:
        if self._list is None or len(self._styles) == self._given:
            return None
        opening = _COUNT.sub(b"%d" % len(self._styles), self._list[1])
        before, after = self._xml[: self._list.start()], self._xml[self._list.start(3) :]
        return b"".join([before, opening, *self._styles, after])

    def _unformatted(self, style: int) -> bytes:
        return _APPLIES.sub(b"", _FORMAT.sub(b"", self._styles[style]))

    def _format(self, style: int) -> bytes:
        return found[1] if (found := _FORMAT.search(self._styles[style])) else b"0"
