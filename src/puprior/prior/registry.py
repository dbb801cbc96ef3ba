"""The one list of methods, read by the API, the command, the workflow and the tables.

A method is a function ``(sample, *, option=default, ...) -> Share``. Nothing numerical is imported
until one runs.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING, Any

from puprior.base.errors import InputError, unknown

if TYPE_CHECKING:
    from puprior.prior.share import Share


class Reads(Enum):
    """A method's input. The caller's own scores, if there are any, stand in for each of these."""

    BLEND = "the blended score of the default models"
    SCORE = "the selected transform's score"
    ALL_SCORES = "every transform's score"
    FEATURES = "the features, with missing values filled"
    DISTANCES = "distances that the caller computed, as they are"


class Corrects(Enum):
    """How a method can allow for biased labels."""

    BY_WEIGHTS = "It honours Sample.weights, so the runner can test for bias and reweight."
    ITSELF = "It models labeling on the features that Sample.bias names."


@dataclass(frozen=True)
class Method:
    """``function`` stands in ``module``, below puprior. ``own`` is a function of the caller's."""

    name: str
    title: str
    reads: Reads
    module: str
    function: str = "estimate"
    corrects: Corrects | None = None
    own: Callable[..., Any] | str | None = None

    def load(self) -> Callable[..., "Share"]:
        found = getattr(import_module(f"puprior.{self.module}"), self.function)
        return found if self.own is None else found(self.own)


_SCORE, _SCORES, _FEATURES = Reads.SCORE, Reads.ALL_SCORES, Reads.FEATURES
DEFAULT = Method("auto", "auto", Reads.BLEND, "prior.auto", corrects=Corrects.BY_WEIGHTS)
_ALL = (
    DEFAULT,
    Method("distcurve", "DistCurve", _SCORE, "baselines.distcurve"),
    Method("distcurve_multi", "DistCurve multi", _SCORES, "baselines.distcurve", "estimate_multi"),
    Method("distcurve_raw", "DistCurve raw", _FEATURES, "baselines.distcurve", "estimate_raw"),
    Method("elkan_noto", "Elkan-Noto", _SCORE, "baselines.elkan_noto"),
    Method("alphamax", "AlphaMax", _SCORE, "baselines.alphamax"),
    Method("km1", "KM1", _FEATURES, "baselines.km", "estimate_km1"),
    Method("km2", "KM2", _FEATURES, "baselines.km", "estimate_km2"),
    Method("tice", "TIcE", _FEATURES, "baselines.tice"),
    Method("pe_dr", "PE-DR", _FEATURES, "baselines.pe_dr"),
    Method("pen_l1", "Penalised L1", _FEATURES, "baselines.pen_l1"),
    Method("bbe", "BBE", _SCORE, "baselines.bbe"),
    Method("dedpul", "DEDPUL", _SCORE, "baselines.dedpul"),
    Method("pulscar", "PULSCAR", _FEATURES, "baselines.pulscar"),
    Method("pulsnar", "PULSNAR", _FEATURES, "baselines.pulsnar"),
    Method("sar_em", "SAR-EM", _FEATURES, "baselines.sar_em", corrects=Corrects.ITSELF),
)
REGISTRY = {method.name: method for method in _ALL}
METHODS = tuple(REGISTRY)
OWN_READS = {"score": _SCORE, "scores": _SCORES, "features": _FEATURES}


def own_method(title: str, function: Callable[..., Any] | str, reads: str = "score") -> Method:
    """The entry for a caller's function; see :mod:`.own`."""
    if reads not in OWN_READS:
        raise unknown("value of reads", reads, OWN_READS)
    return Method(title, title, OWN_READS[reads], "prior.own", "as_method", own=function)


def choose_method(method: Any, options: Any) -> tuple[Method, dict[str, Any]]:
    """The public arguments, checked: the entry of a name or a function, and its options."""
    if not callable(method):
        return find_method(method), check_options(method, options)
    options, title = dict(options or {}), getattr(method, "__name__", "own")
    return own_method(title, method, options.pop("reads", "score")), options


def find_method(name: str) -> Method:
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
