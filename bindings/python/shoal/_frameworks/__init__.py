"""Finding an array's library. Each adapter is imported when its first array arrives."""

import sys
from typing import Any

import numpy

from shoal._frameworks.base import Framework
from shoal._frameworks.for_numpy import NUMPY

# The types whose arrays go to a function as they are.
FRAMEWORKS: dict[type, Framework] = {numpy.ndarray: NUMPY}


def _is_from(module: str, class_name: str, array: Any) -> bool:
    return sys.modules.get(module) is not None and isinstance(array, getattr(sys.modules[module], class_name))


def framework_of(array: Any) -> Framework | None:
    """None for anything else, such as a list or a subclass of NumPy's arrays."""
    if type(array) in FRAMEWORKS:
        return FRAMEWORKS[type(array)]
    if _is_from("torch", "Tensor", array):
        from shoal._frameworks.for_torch import TORCH

        return FRAMEWORKS.setdefault(type(array), TORCH)
    if _is_from("cupy", "ndarray", array):
        from shoal._frameworks.for_cupy import CUPY

        return FRAMEWORKS.setdefault(type(array), CUPY)
    if _is_from("jax", "Array", array):
        from shoal._frameworks.for_jax import JAX

        return FRAMEWORKS.setdefault(type(array), JAX)
    return None
