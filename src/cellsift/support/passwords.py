"""Keep the password of a database URL out of anything shown or saved."""

import re

# A URL that went through `Path` has one slash left. A password may hold any character, an
# unescaped @ or a space too, so the match runs to the last @: hiding too much is the safe side.
_AFTER_USER = re.compile(r"(\w:/{1,2}[^:/\s]*:).*@", re.DOTALL)
# With no scheme to go by, a space ends the search, unless the text opens with the user's name.
_WITHOUT_SCHEME = re.compile(
    r"""
    ^( (?![A-Za-z]:[\\/]) [^\s:]+: ) (?!\s|//) .*@
    | ( \w: ) (?![\\/]) \S+@
    """,
    re.VERBOSE,
)
_AS_PARAMETER = re.compile(r"((?:password|pwd)=)[^&]*", re.IGNORECASE)


def hide_passwords(text: str) -> str:
    """`text` with the password of any URL in it, even one without its scheme, as `***`."""
    text = _WITHOUT_SCHEME.sub(r"\1\2***@", _AFTER_USER.sub(r"\1***@", text))
    return _AS_PARAMETER.sub(r"\1***", text)
