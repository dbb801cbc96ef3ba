"""The one list of methods, read by the API, the command, the workflow and the tables.

A method is a function ``(sample, *, option=default, ...) -> Finding`` in a module of ``methods``.
Nothing numerical is imported until one runs.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING, Any

from puprior.base.errors import InputError, unknown

if TYPE_CHECKING:
    from puprior.prior.types import Finding


class Reads(Enum):
    """A method's input. The caller's own scores, if there are any, stand in for each of these."""

    BLEND = "the blended score of the default models"
    SCORE = "the selected transform's score"
    ALL_SCORES = "every transform's score"
    FEATURES = "the features, with missing values filled"
    DISTANCES = "distances that the caller computed, as they are"


@dataclass(frozen=True)
class Method:
    title: str
    reads: Reads
    module: str
    function: str = "estimate"
    takes_bias: bool = False
    own: Callable[..., Any] | str | None = None

    @property
    def honours_groups(self) -> bool:
        """Scores are made with whole groups held out. Raw features show a row beside its copies."""
        return self.reads is not Reads.FEATURES

    def reading(self, options: Mapping[str, Any]) -> Reads:
        """What the method reads with these checked options."""
        return Reads.DISTANCES if options.get("metric") == "precomputed" else self.reads

    def load(self) -> Callable[..., "Finding"]:
        found = getattr(import_module(f"puprior.{self.module}"), self.function)
        return found if self.own is None else found(self.own)


REGISTRY = {
    "auto": Method("auto", Reads.BLEND, "prior.auto", takes_bias=True),
    "distcurve": Method("DistCurve", Reads.SCORE, "baselines.distcurve"),
    "distcurve_multi": Method(
        "DistCurve multi", Reads.ALL_SCORES, "baselines.distcurve", "estimate_multi"
    ),
    "distcurve_raw": Method("DistCurve raw", Reads.FEATURES, "baselines.distcurve", "estimate_raw"),
    "elkan_noto": Method("Elkan-Noto", Reads.SCORE, "baselines.elkan_noto"),
    "alphamax": Method("AlphaMax", Reads.SCORE, "baselines.alphamax"),
    "km1": Method("KM1", Reads.FEATURES, "baselines.km", "estimate_km1"),
    "km2": Method("KM2", Reads.FEATURES, "baselines.km", "estimate_km2"),
    "tice": Method("TIcE", Reads.FEATURES, "baselines.tice"),
    "pe_dr": Method("PE-DR", Reads.FEATURES, "baselines.pe_dr"),
    "pen_l1": Method("Penalised L1", Reads.FEATURES, "baselines.pen_l1"),
    "bbe": Method("BBE", Reads.SCORE, "baselines.bbe"),
    "dedpul": Method("DEDPUL", Reads.SCORE, "baselines.dedpul"),
    "pulscar": Method("PULSCAR", Reads.FEATURES, "baselines.pulscar"),
    "pulsnar": Method("PULSNAR", Reads.FEATURES, "baselines.pulsnar"),
    "sar_em": Method("SAR-EM", Reads.FEATURES, "baselines.sar_em", takes_bias=True),
}

METHODS = tuple(REGISTRY)


OWN_READS = {"score": Reads.SCORE, "scores": Reads.ALL_SCORES, "features": Reads.FEATURES}


def own_method(title: str, function: Callable[..., Any] | str, reads: str = "score") -> Method:
    """The entry for a caller's function; see :mod:`.own`."""
    if reads not in OWN_READS:
        raise unknown("value of reads", reads, OWN_READS)
    return Method(title, OWN_READS[reads], "prior.own", "as_method", own=function)


def choose_method(method: Any, options: Any) -> tuple[str | Method, dict[str, Any]]:
    """The public arguments, checked: a name or the entry of a function, and its options."""
    if not callable(method):
        return method, check_options(method, options)
    options, title = dict(options or {}), getattr(method, "__name__", "own")
    return own_method(title, method, options.pop("reads", "score")), options


def find_method(name: str | Method) -> Method:
    if isinstance(name, Method):
        return name
    if name not in METHODS:
        raise unknown("method", name, METHODS)
    return REGISTRY[name]


def check_options(name: str, options: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return ``options`` if each is a keyword-only argument of the method."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InputError(f"options must be a dict of {name}'s settings, not {options!r}.")
    parameters = inspect.signature(find_method(name).load()).parameters.values()
    valid = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    for key in options:
        if key not in valid:
            raise unknown(f"option of {name}", key, valid)
    return dict(options)
