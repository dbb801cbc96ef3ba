"""Where the networks' arrays live: NumPy on the CPU, torch on a GPU."""

import ctypes
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from puprior.base.devices import import_torch, torch_device


@dataclass(frozen=True)
class Backend:
    """An array library (``xp``) and one of its devices."""

    xp: Any = np
    device: Any = "cpu"

    def put(self, array: np.ndarray) -> Any:
        return self.xp.asarray(np.ascontiguousarray(array), device=self.device)

    def get(self, array: Any) -> np.ndarray:
        return array if self.xp is np else array.cpu().numpy()


def find_backend(device: str) -> Backend:
    """The CPU always means NumPy, so that its results are the same with and without torch."""
    if device == "cpu" or (device == "auto" and not (_has_gpu_driver() and find_spec("torch"))):
        return Backend()
    resolved = torch_device(device)
    return Backend() if resolved.type == "cpu" else Backend(import_torch("A GPU"), resolved)


def _has_gpu_driver() -> bool:
    """Spares machines without a GPU the seconds that importing torch takes."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
