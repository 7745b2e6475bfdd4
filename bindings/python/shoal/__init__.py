"""Batched linear algebra for small blocks, on NumPy, CuPy, PyTorch and JAX arrays."""

from shoal import _native, linalg, sparse
from shoal._errors import LinAlgError

__all__ = ["LinAlgError", "__version__", "linalg", "release_memory", "sparse"]
__version__ = ".".join(map(str, _native.VERSION))


def release_memory() -> None:
    """Frees the scratch that Shoal keeps on GPUs between calls. Synchronise the GPUs first."""
    _native.release_memory()
