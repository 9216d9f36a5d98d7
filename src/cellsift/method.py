"""A method: one strategy for each stage of the pipeline, held as plain data.

Its text form is a named method followed by changes, such as `jced,clustering=kmeans,-word2vec`.
"""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from typing import Any
from urllib.parse import unquote

from cellsift.errors import UsageError

CORRELATIONS = ("distance_correlation", "pearson", "mutual_information", "random_forest")
JOINT_PARTS = ("sentence", "word2vec", "numbers", "attention")

STRATEGIES = {
    "grouping": ("dependencies", *CORRELATIONS),
    "representation": ("evidence", *JOINT_PARTS),
    "clustering": ("patterns", "dbscan", "kmeans", "meanshift", "spectral", "autoencoder", "none"),
    "sampling": ("expected_gain", "reranked_pair", "heuristic", "random"),
    "classifier": ("pretrained", "weighted"),
}
_COMBINABLE = ("grouping", "representation")
_MODELS = ("sentence_model", "reranker_model")
_OFF: dict[str, Any] = {
    "grouping": (),
    "representation": (),
    "clustering": "none",
    "sampling": "random",
    "propensity": False,
}
_STAGE_OF = {name: stage for stage, names in STRATEGIES.items() for name in names if name != "none"}


@dataclass(frozen=True)
class Method:
    grouping: tuple[str, ...] = ("dependencies",)
    representation: tuple[str, ...] = ("evidence",)
    clustering: str = "none"
    sampling: str = "expected_gain"
    classifier: str = "pretrained"
    propensity: bool = False
    sentence_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    reranker_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"

    def __post_init__(self) -> None:
        for stage, names in STRATEGIES.items():
            given = getattr(self, stage)
            several = stage in _COMBINABLE and isinstance(given, tuple | list | set | frozenset)
            chosen = list(given) if several else [given]
            for name in chosen:
                _check_known(f"{stage} strategy", name, names)
            if stage in _COMBINABLE:
                # One order, so that equal methods compare equal.
                object.__setattr__(self, stage, tuple(name for name in names if name in chosen))
        if not isinstance(self.propensity, bool):
            raise UsageError(f"propensity must be True or False, not {self.propensity!r}.")
        for model in _MODELS:
            if not getattr(self, model):
                raise UsageError(f"{model} is empty. Give a name on the model hub, or a folder.")
            object.__setattr__(self, model, str(getattr(self, model)))
        self._check_needs()

    def _check_needs(self) -> None:
        if "evidence" in self.representation:
            return
        for stage, name, other in (
            ("classifier", "pretrained", "weighted"),
            ("clustering", "patterns", "dbscan"),
        ):
            if getattr(self, stage) == name:
                raise UsageError(
                    f"{stage}={name} needs the 'evidence' representation. "
                    f"Add +evidence to the method, or choose {stage}={other}."
                )

    @property
    def joint(self) -> bool:
        """Whether the joint representation is needed, if only for cells' bare identities."""
        return self.representation != ("evidence",) or self.classifier == "weighted"

    def __str__(self) -> str:
        """The shortest text that `resolve` turns back into this method."""
        texts = (",".join([name, *self._changes_from(base)]) for name, base in METHODS.items())
        return min(texts, key=len)

    def _changes_from(self, base: "Method") -> list[str]:
        changes = []
        for field in fields(self):
            mine, theirs = getattr(self, field.name), getattr(base, field.name)
            if mine == theirs:
                continue
            if field.name in _COMBINABLE:
                changes += [f"+{name}" for name in mine if name not in theirs]
                changes += [f"-{name}" for name in theirs if name not in mine]
            elif field.name == "propensity":
                changes.append("+propensity" if mine else "-propensity")
            else:
                changes.append(f"{field.name}={mine.replace('%', '%25').replace(',', '%2C')}")
        return changes


def _check_known(what: str, name: object, known: Collection[str]) -> None:
    if isinstance(name, str) and name in known:
        return
    close = get_close_matches(str(name).lower(), known, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    raise UsageError(f"There is no {what} {name!r}.{hint} Choose from: {', '.join(known)}.")


METHODS = {
    "default": Method(),
    "jced": Method(
        grouping=("distance_correlation",),
        representation=JOINT_PARTS,
        clustering="dbscan",
        sampling="reranked_pair",
        classifier="weighted",
        propensity=True,
    ),
}


def resolve(method: str | Method) -> Method:
    """The method that a name, with any changes after it, stands for.

    >>> resolve("jced,clustering=kmeans,-word2vec").representation
    ('sentence', 'numbers', 'attention')
    """
    if isinstance(method, Method):
        return method
    if not isinstance(method, str):
        raise UsageError(f"method must be text such as 'jced', or a Method, not {method!r}.")
    name, *changes = (part.strip() for part in method.split(","))
    if name.startswith(("+", "-")) or "=" in name:
        raise UsageError(f"A method starts with the name of the one to change: default,{method}")
    _check_known("method", name, METHODS)
    # Only the end result must be valid, so changes may come in any order.
    settings = dict(vars(METHODS[name]))
    for change in filter(None, changes):
        if change[0] in "+-":
            _switch(settings, change[1:], on=change[0] == "+")
        elif "=" in change:
            setting, value = (side.strip() for side in change.split("=", 1))
            _check_known("method setting", setting, settings)
            settings[setting] = _parse(setting, value)
        else:
            raise UsageError(
                f"Cannot read {change!r} in the method {method!r}. Write +PART, -PART or "
                "STAGE=STRATEGY, as in jced,-word2vec,clustering=kmeans."
            )
    return replace(METHODS[name], **settings)


def _parse(setting: str, value: str) -> Any:
    if setting in _MODELS:
        return unquote(value)
    if setting in _OFF and value in ("none", "off"):
        return _OFF[setting]
    if setting == "propensity":
        _check_known("propensity setting", value, ("on", "off"))
        return True
    return tuple(value.split("+")) if setting in _COMBINABLE else value


def _switch(settings: dict[str, Any], part: str, on: bool) -> None:
    """Apply `+part` or `-part`. A whole stage can be switched off by its own name."""
    if part == "propensity" or (part in _OFF and not on):
        settings[part] = on or _OFF[part]
        return
    if part == "classifier" or (_STAGE_OF.get(part) == "classifier" and not on):
        raise UsageError(
            "A method needs a classifier. Choose one with classifier=pretrained or "
            "classifier=weighted; -propensity switches its weighting off."
        )
    _check_known("method part", part, [*_STAGE_OF, "propensity"])
    stage = _STAGE_OF[part]
    if stage in _COMBINABLE:
        others = tuple(name for name in settings[stage] if name != part)
        settings[stage] = (*others, part) if on else others
    elif on:
        settings[stage] = part
    elif settings[stage] == part:
        settings[stage] = _OFF[stage]
