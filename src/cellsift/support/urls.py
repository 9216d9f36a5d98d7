"""Database URLs, taken apart so that a password is never shown."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from cellsift.support.passwords import hide_passwords

_SCHEME = re.compile(r"(?:jdbc:)?([a-z][a-z0-9]+)(?:\+\w+)?://", re.IGNORECASE)
_OPTIONS = re.compile(r"\?(?=[a-z_]+=)")
_HOST = r"(?:\[[^\]]*\]|[^:,/]*)(?::\d*)?"
_HOSTS = re.compile(rf"{_HOST}(?:,{_HOST})*(?:/.*)?")
_PASSWORD_SETTING = re.compile(r"(?:password|pwd)\s*=\s*('[^']*'|[^&]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Url:
    scheme: str
    user: str
    location: str
    password: str | None = field(repr=False)
    options: str = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> "Url | None":
        """People do not escape the `@`, `/` or `#` in a password, so `urlsplit` would leak it."""
        scheme = _SCHEME.match(text)
        if scheme is None:
            return None
        kind, rest = scheme[1].lower(), text[scheme.end() :]
        if kind == "sqlite":
            return cls(kind, "", _OPTIONS.split(rest, 1)[0], None, "")
        # Options may hold an `@` of their own, but a password may hold what looks like options.
        address = _OPTIONS.split(rest, 1)[0]
        if "@" not in address and not _HOSTS.fullmatch(address):
            address = rest
        login = address.rpartition("@")[0]
        location, _, options = rest[len(login) + ("@" in address) :].partition("?")
        user, colon, password = login.partition(":")
        return cls(kind, user, location, password if colon else None, options)

    @property
    def file(self) -> Path | None:
        """Three slashes open a relative path and four an absolute one, as in SQLAlchemy."""
        return Path(unquote(self.location.removeprefix("/"))) if self.scheme == "sqlite" else None

    @property
    def shown(self) -> str:
        location = self.location.partition(":")[0] if self._stray_password else self.location
        return hide_passwords(f"{self.scheme}://{self.user}{'@' * bool(self.user)}{location}")

    def scrub(self, message: str) -> str:
        """`message` without this URL's passwords, which a driver may echo."""
        secrets = [self.password or "", *_PASSWORD_SETTING.findall(self.options)]
        secrets.append(self._stray_password.partition("/")[0])
        forms = {form for s in secrets for form in (s, unquote(s), quote(unquote(s), safe=""))}
        for form in sorted(filter(None, forms), key=len, reverse=True):
            message = message.replace(form, "***")
        return message

    @property
    def _stray_password(self) -> str:
        """What follows a colon and is no port is a password that lacks its host."""
        return "" if _HOSTS.fullmatch(self.location) else self.location.partition(":")[2]
