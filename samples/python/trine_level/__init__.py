"""One Trine routine for NumPy, PyTorch and CuPy arrays."""

import sys
from typing import Any

from ._native import Error
from ._native import level as _level

__all__ = ["Error", "level"]

_DLPACK_CUDA = 2
_LEGACY_DEFAULT_STREAM = 1  # CUDA's name for it; to Trine, 0 means a stream of its own


def _library_of(array: Any) -> Any:
    for name in "torch", "cupy", "numpy":
        library = sys.modules.get(name)
        if library and isinstance(array, library.Tensor if name == "torch" else library.ndarray):
            return library
    raise TypeError(f"level takes a NumPy, PyTorch or CuPy array, and not {type(array).__name__}")


def _current_stream(library: Any, device: int) -> int:
    if library.__name__ == "torch":
        stream = library.cuda.current_stream(device).cuda_stream
    else:
        stream = library.cuda.get_current_stream(device).ptr
    return int(stream) or _LEGACY_DEFAULT_STREAM


def level(x: Any, out: Any = None) -> Any:
    """Gives log10(sqrt(abs(x))), and 0 for NaN, for float32 or float64 and any strides.

    It runs where x is. On a GPU it is queued on the current stream of x's library.
    """
    library = _library_of(x)
    if out is None:
        out = library.empty_like(x)
    kind, device = x.__dlpack_device__()
    if out.__dlpack_device__() != (kind, device):
        raise ValueError("x and out are on different devices")
    _level(x, out, _current_stream(library, device) if kind == _DLPACK_CUDA else 0)
    return out
