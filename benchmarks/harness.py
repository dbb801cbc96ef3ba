"""What every benchmark shares: clocks, a memory probe and the row that it reports."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Row:
    """One measured figure. ``detail`` gives our raw measurement and the baseline's."""

    name: str
    value: float
    relation: Literal[">=", "<="]
    target: float
    unit: str
    detail: str

    @property
    def met(self) -> bool:
        return self.value >= self.target if self.relation == ">=" else self.value <= self.target


def speedup(name: str, ours: float, baseline: float, baseline_name: str, target: float) -> Row:
    detail = f"{ours:.3g} s; {baseline_name} {baseline:.3g} s"
    return Row(name, baseline / ours, ">=", target, "x", detail)


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Least CPU time of ``work`` on one thread. Compile kernels before calling this."""
    times = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            work()
            times.append(time.process_time() - start)
    return min(times)


def process_cost(command: list[str], one_thread: bool = True) -> tuple[float, float]:
    """CPU seconds and peak gigabytes of a program, which must succeed."""
    limits = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"] * one_thread, "1")
    # Started by a small process, because a child's peak is at least that of its parent.
    code = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], capture_output=True, check=True)\n"
        "print(*resource.getrusage(resource.RUSAGE_CHILDREN)[:3])"
    )
    used = subprocess.check_output([sys.executable, "-c", code, *command], env=os.environ | limits)
    user, system, kilobytes = map(float, used.split())
    return user + system, kilobytes * 1024 / 1e9


def peak_gigabytes(code: str) -> float:
    """Peak resident memory of a fresh interpreter that runs ``code``, imports and data included."""
    # Linux's getrusage would report this process's peak if that were higher; VmHWM starts afresh.
    probe = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    output = subprocess.check_output([sys.executable, "-c", code + probe], text=True)
    return int(output.split()[-1]) * 1024 / 1e9
