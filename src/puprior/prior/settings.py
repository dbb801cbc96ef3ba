"""How to estimate: all that the pipeline needs beside the rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from puprior.base.checks import check_flag, check_fraction, check_seed
from puprior.base.parallel import thread_count
from puprior.prior.registry import DEFAULT, Method, Reads, choose_method
from puprior.prior.shared_work import SharedWork


@dataclass(frozen=True)
class Settings:
    """The checked arguments of :func:`puprior.estimate_prior`, and three more.

    Attributes
    ----------
    prior
        The share, if the caller knows it. The method then runs only for what else it finds.
    finds_groups
        False takes the rows as they are, repeats and all, as the DistCurve paper's protocol does.
    shared
        What other methods have computed from the same rows, if they run together.
    """

    method: Method = DEFAULT
    options: Mapping[str, Any] = field(default_factory=dict)
    level: float = 0.9
    noisy: bool = False
    seed: int = 0
    n_jobs: int = 1
    scorer: Any = None
    device: str = "auto"
    random_labels: bool = False
    prior: float | None = None
    finds_groups: bool = True
    shared: SharedWork | None = None

    @property
    def reads(self) -> Reads:
        """What the method reads with these options."""
        return Reads.DISTANCES if self.options.get("metric") == "precomputed" else self.method.reads


def check_settings(
    method: Any, options: Any, level: Any, noisy: bool, seed: Any, n_jobs: Any, random_labels: Any
) -> Settings:
    method, options = choose_method(method, options)
    level, seed, threads = check_fraction(level, "level"), check_seed(seed), thread_count(n_jobs)
    vouched = check_flag(random_labels, "random_labels")
    return Settings(method, options, level, noisy, seed, threads, random_labels=vouched)
