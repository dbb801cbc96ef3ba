"""Where the networks' arrays live: NumPy on the CPU, torch on a GPU."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from puprior.base.devices import has_gpu_driver, import_torch, torch_device
from puprior.baselines.transforms import network_passes
from puprior.baselines.transforms.network_passes import EPSILON, MEMORY, MOMENTUM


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

    @property
    def passes(self) -> Any:
        """The functions of :mod:`.network_passes`, for this library's arrays."""
        return network_passes if self.xp is np else _TorchPasses


class _TorchPasses:
    @staticmethod
    def activate(inputs: Any, second: Any) -> Any:
        return second @ inputs.tanh_()

    @staticmethod
    def pass_back(activations: Any, second: Any, errors: Any) -> Any:
        gradient = errors @ activations.mT
        activations.square_().sub_(1).mul_(errors).mul_(-second.mT)
        return gradient

    @staticmethod
    def adam_step(weights: Any, gradient: Any, sums: Any, squares: Any, rate: float) -> None:
        sums.mul_(float(MOMENTUM)).add_(gradient)
        squares.mul_(float(MEMORY)).addcmul_(gradient, gradient).add_(float(EPSILON))
        weights.addcdiv_(sums, squares.sqrt(), value=-rate)


def find_backend(device: str) -> Backend:
    """The CPU always means NumPy, so that its results are the same with and without torch."""
    if device == "cpu" or (device == "auto" and not (has_gpu_driver() and find_spec("torch"))):
        return Backend()
    resolved = torch_device(device)
    return Backend() if resolved.type == "cpu" else Backend(import_torch("A GPU"), resolved)
