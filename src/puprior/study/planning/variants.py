"""The methods of a run: the registry's with their configured options, and the config's variants."""

from dataclasses import dataclass, field
from typing import Any

from puprior.base.errors import InputError
from puprior.prior.registry import METHODS, REGISTRY, Method, check_options, own_method
from puprior.study.planning.config import Config, check_names

PAPER_METHODS = ("distcurve", "alphamax", "km2", "elkan_noto", "tice", "pe_dr")
"""The six that the DistCurve paper ranks."""


@dataclass(frozen=True)
class Variant:
    """A method with its options. ``network`` is one of DistCurve's, by its size, or None.

    ``method`` is a name in the registry, or a user's "module:function". Only for the latter is
    ``reads`` set, to the kind of input that the function takes.
    """

    method: str
    title: str
    options: dict[str, Any] = field(default_factory=dict)
    network: str | None = None
    reads: str | None = None

    @property
    def entry(self) -> Method:
        if self.reads:
            return own_method(self.title, self.method, self.reads)
        return REGISTRY[self.method]


def read_variants(config: Config) -> dict[str, Variant]:
    """Every name that `methods` may list. Raises for a misspelt method or option."""
    if taken := set(METHODS) & set(config["variants"]):
        raise InputError(
            f"The variant {taken.pop()!r} has a method's name. Rename it, or use `options`."
        )
    declared = {name: {"method": name, "title": REGISTRY[name].title} for name in METHODS}
    declared |= config["variants"]
    for name, given in declared.items():
        if ("method" in given) == ("function" in given):
            raise InputError(f"The variant {name!r} needs either a `method` or a `function`.")
        check_names("method", [given["method"]] if "method" in given else [], METHODS)
    used = [*config["methods"], *config["sweep"]["methods"]]
    check_names("method", [*used, *config["options"]], declared)

    variants = {}
    for name, given in declared.items():
        options = given.get("options", {}) | config["options"].get(name, {})
        if "function" in given:
            title, reads = given.get("title", name), given.get("reads", "score")
            variants[name] = Variant(given["function"], title, options, reads=reads)
            continue
        method = given["method"]
        if options and name in used:
            check_options(method, options)
        needs_weights = method.startswith("distcurve") and "weights" not in options
        network = given.get("network", "large") if needs_weights else None
        variants[name] = Variant(method, given.get("title", name), options, network)
    return variants
