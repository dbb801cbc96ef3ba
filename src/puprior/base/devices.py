"""The optional torch dependency, and the device that it runs on."""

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


def torch_device(device: str) -> Any:
    """Resolve a torch device name; "auto" is the GPU when there is one."""
    torch = import_torch(f"device={device!r}")
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        resolved = torch.device(device)
    except (RuntimeError, TypeError) as error:
        raise InputError(f"device must be 'auto', 'cpu' or 'cuda', not {device!r}.") from error
    if resolved.type == "cuda" and not torch.cuda.is_available():
        raise InputError(f"device={device!r}, but torch sees no GPU. Use 'auto' or 'cpu'.")
    return resolved
