from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import cupy

from shoal._frameworks.base import ELEMENTS, Framework
from shoal._native import ArrayLibrary
from shoal._shapes import Operation, Options, Shape

_DTYPES = [cupy.dtype(element) for element in ELEMENTS]
_NO_STREAM = -1  # Shoal works on the current stream, so nothing has to wait
_current_device = cupy.cuda.runtime.getDevice


def _exported(array: Any) -> object:
    return array.__dlpack__(stream=_NO_STREAM)


def _empty(like: Any, shape: Shape, steps: Shape, is_by_rows: bool, element: int) -> Any:
    if is_by_rows:
        return cupy.ndarray(shape, _DTYPES[element])
    return cupy.ndarray((*shape[:-2], shape[-1], shape[-2]), _DTYPES[element]).swapaxes(-1, -2)


def _stream(device: int) -> int:
    address: int = cupy.cuda.get_current_stream(device).ptr
    return address


class CuPy(Framework):
    name = "CuPy"
    xp = cupy
    library = ArrayLibrary(_exported, _empty, attrgetter("data.ptr"), _stream)

    def cast(self, array: Any, element: str) -> Any:
        return array.astype(element, copy=False)

    def from_numpy(self, array: Any, like: Any) -> Any:
        with like.device:
            return cupy.asarray(array)

    def number(self, value: complex, element: str, like: Any) -> Any:
        with like.device:
            return super().number(value, element, like)

    def on_device_of(self, array: Any) -> Any:
        return array.device

    def run(
        self, operation: Operation, arrays: tuple[Any, ...], options: Options, check: bool, overwrite: bool
    ) -> Sequence[Any]:
        if arrays[0].data.device_id == _current_device():
            return Framework.run(self, operation, arrays, options, check, overwrite)
        with arrays[0].device:
            return Framework.run(self, operation, arrays, options, check, overwrite)


CUPY = CuPy()
