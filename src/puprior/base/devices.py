"""The optional torch dependency, and the device that it runs on."""

import ctypes
import re
import sys
from typing import Any

from puprior.base.errors import InputError


def import_torch(purpose: str) -> Any:
    try:
        import torch
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs torch. Install it with: pip install '.[torch]' in the puprior folder."
        ) from error
    return torch


def has_gpu_driver() -> bool:
    """Spares machines without a GPU the seconds that importing torch takes."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def check_device(device: Any) -> str:
    if not isinstance(device, str) or not re.fullmatch(r"auto|cpu|cuda(:\d+)?", device):
        raise InputError(f"device must be 'auto', 'cpu' or 'cuda', not {device!r}.")
    return device


def torch_device(device: str) -> Any:
    """Resolve a torch device name; "auto" is the GPU when there is one that works."""
    torch = import_torch(f"device={device!r}")
    if device == "auto":
        return torch.device("cpu" if _fault(torch, "cuda") else "cuda")
    try:
        resolved = torch.device(device)
    except (RuntimeError, TypeError) as error:
        raise InputError(f"device must be 'auto', 'cpu' or 'cuda', not {device!r}.") from error
    if resolved.type == "cuda" and (fault := _fault(torch, resolved)):
        raise InputError(f"device={device!r}, but {fault}. Use 'auto' or 'cpu'.")
    return resolved


def _fault(torch: Any, device: Any) -> str | None:
    """torch also calls a card available if it was built without kernels for it, so try one."""
    if not torch.cuda.is_available():
        return "torch sees no GPU"
    try:
        ones = torch.ones((2, 2), device=device)
        (ones @ ones).tanh().cpu()
    except (RuntimeError, AssertionError) as error:
        return f"torch cannot compute on that GPU ({str(error).splitlines()[0]})"
    return None
