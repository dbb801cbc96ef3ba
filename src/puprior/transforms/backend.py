"""Where the networks' arrays live: NumPy on the CPU, torch on a GPU."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from puprior.base.devices import has_gpu_driver, import_torch, torch_device
from puprior.base.kernels import kernel

# Just short of where the fraction in _tanh reaches 1.
_SATURATED = np.float32(6.29)


@dataclass(frozen=True)
class Backend:
    """An array library (``xp``) and one of its devices."""

    xp: Any = np
    device: Any = "cpu"

    def put(self, array: np.ndarray) -> Any:
        return self.xp.asarray(np.ascontiguousarray(array), device=self.device)

    def get(self, array: Any) -> np.ndarray:
        return array if self.xp is np else array.cpu().numpy()

    @property
    def on_cpu(self) -> bool:
        return str(self.device) == "cpu"

    def tanh(self, array: Any) -> None:
        """Apply tanh to a contiguous float32 array, in place."""
        if self.xp is np:
            _tanh(array.reshape(-1))
        else:
            array.tanh_()


def find_backend(device: str) -> Backend:
    """The CPU always means NumPy, so that its results are the same with and without torch."""
    if device == "cpu" or (device == "auto" and not (has_gpu_driver() and find_spec("torch"))):
        return Backend()
    resolved = torch_device(device)
    return Backend() if resolved.type == "cpu" else Backend(import_torch("A GPU"), resolved)


@kernel(error_model="numpy", fastmath={"contract"})
def _tanh(values: np.ndarray) -> None:
    """Lambert's continued fraction, cut at nine terms: within 1e-5, and far faster than NumPy's."""
    f = np.float32
    for i in range(len(values)):
        x = min(max(values[i], -_SATURATED), _SATURATED)
        y = x * x
        above = (((y + f(990)) * y + f(135135)) * y + f(4729725)) * y + f(34459425)
        below = (((f(45) * y + f(13860)) * y + f(945945)) * y + f(16216200)) * y + f(34459425)
        values[i] = x * above / below
