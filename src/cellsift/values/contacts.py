"""What is wrong with an email address or a link, and how it was meant where that is plain."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from rapidfuzz.distance import OSA

_LABEL = "[a-zA-Z0-9](?:[a-zA-Z0-9_-]*[a-zA-Z0-9])?"
HOST = rf"(?:{_LABEL}\.)+[a-zA-Z]{{2,}}"
PLAIN_EMAIL = rf"^[a-zA-Z0-9_+-]+(?:\.[a-zA-Z0-9_+-]+)*@{HOST}$"
PLAIN_URL = rf"^(?:https?://)?{HOST}(?::[0-9]+)?(?:[/?#][^\s:]*)?$"
"""These two pass nearly every right value quickly; the functions judge the rest."""
ANY_POSTCODE = r"(?=.*\d)[A-Za-z\d]{2,8}([ -][A-Za-z\d]{2,4})?"
POSTCODES = {
    "British": r"^(?i)[A-Z]{1,2}[0-9][A-Z0-9]? ?[0-9][A-Z]{2}$",
    "Canadian": r"^(?i)[A-Z][0-9][A-Z][ -]?[0-9][A-Z][0-9]$",
    "Dutch": r"^(?i)[1-9][0-9]{3} ?[A-Z]{2}$",
    "five-digit": r"^[0-9]{5}(?:[- ]?[0-9]{4})?$",
}
_MAILBOX_HOSTS = ("gmail.com", "hotmail.com", "yahoo.com", "outlook.com", "icloud.com")
_LIKE_HOSTS = ("mail.com", "email.com", "ymail.com")
_SEVERAL = r"\s*[;|]\s*|,\s+|\s+(?=https?://)"


class Fault(NamedTuple):
    said: str
    mended: str | None = None


def email_fault(text: str) -> Fault | None:
    text = text.strip()
    parts = re.split(rf"{_SEVERAL}|,(?=[^@]+@)", text)
    if all(map(_is_email, parts)):
        return None
    mended = re.sub(r"^mailto:|\s|[.,;]+$|\.(?=[.@])|@(?=@)", "", text)
    mended = re.sub(r"(?<=@)\.|,(?=[a-z]+$)", lambda mark: "." * (mark[0] == ","), mended)
    if "@" not in text:
        return Fault("has no @")
    return Fault("is not a valid email address", mended if _is_email(mended) else None)


def _is_email(text: str) -> bool:
    if re.search(PLAIN_EMAIL, text):
        return True
    from email_validator import EmailNotValidError, validate_email

    try:
        validate_email(text, check_deliverability=False, allow_display_name=True)
    except EmailNotValidError:
        return False
    return True


def meant_mail_host(host: str) -> str | None:
    """The host that this one is a slip for: gmail.com for gmial.com."""
    host = host.lower()
    if host in _MAILBOX_HOSTS or host in _LIKE_HOSTS:
        return None
    near = (each for each in _MAILBOX_HOSTS if OSA.distance(host, each, score_cutoff=1) == 1)
    mended = re.sub(r"\.(con|cmo|ocm|vom|xom|comm)$", ".com", host)
    return next(near, mended if mended != host else None)


def url_fault(text: str) -> Fault | None:
    faults = map(_one_url_fault, parts := re.split(_SEVERAL + r"(?<!;)", text.strip()))
    if len(parts) > 1 and not all(re.match(rf"\w+:/|{HOST}", part) for part in parts):
        return _one_url_fault(text.strip())
    fault = next(filter(None, faults), None)
    return Fault(fault.said) if fault and len(parts) > 1 else fault


def _one_url_fault(text: str) -> Fault | None:
    if again := re.match(r"(?i)https?://(https?:/.*)", text):
        return Fault("begins twice", again[1])
    start = re.match(r"(?i)(h*t+p*s*|h+t*p+s*)(?:[:;]+ ?[/\\]*|/+:?)(?=\S)", text)
    if start and len(start[1]) > 2 and not re.fullmatch(r"(?i)https?://", start[0]):
        scheme = "https" if "s" in start[1].lower() else "http"
        return Fault("has a malformed beginning", f"{scheme}://{text[start.end() :]}")
    if re.match(r"(?i)(mailto|tel|urn|doi|data|file):|/", text):
        return None
    try:
        host = urlsplit(text if re.match(r"[a-zA-Z][\w+.-]*://", text) else f"//{text}").hostname
    except ValueError:
        return Fault("is not a valid link")
    if host and re.fullmatch(
        r"([\w-]+\.)+([^\W\d_]{2,}|xn--[\w-]+)\.?|[\d.]+|.*:.*|localhost", host
    ):
        return None
    return Fault("has no valid host name" if "." in text else "is not a link")
