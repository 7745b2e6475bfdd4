from collections.abc import Sequence
from typing import Any

import numpy

from shoal._frameworks.base import ELEMENTS, Framework
from shoal._native import ArrayLibrary
from shoal._shapes import Operation, Options, Shape

_DTYPES = [numpy.dtype(element) for element in ELEMENTS]


def _empty(like: Any, shape: Shape, steps: Shape, is_by_rows: bool, element: int) -> Any:
    if is_by_rows:
        return numpy.empty(shape, _DTYPES[element])
    return numpy.empty((*shape[:-2], shape[-1], shape[-2]), _DTYPES[element]).swapaxes(-1, -2)


class NumPy(Framework):
    name = "NumPy"
    xp = numpy
    library = ArrayLibrary(None, _empty, None, None)

    def cast(self, array: Any, element: str) -> Any:
        # DLPack counts steps in whole elements, which a field of a record may not have.
        is_plain = array.flags.aligned and all(step % array.itemsize == 0 for step in array.strides)
        return array.astype(element, copy=not is_plain)

    def from_numpy(self, array: Any, like: Any) -> Any:
        return array

    def check_devices(self, arrays: Sequence[Any]) -> None:
        pass

    def run(
        self, operation: Operation, arrays: tuple[Any, ...], options: Options, check: bool, overwrite: bool
    ) -> Sequence[Any]:
        results = super().run(
            operation, arrays, options, check, overwrite and arrays[operation.reusable].flags.writeable
        )
        return [result if result.ndim else result[()] for result in results]


NUMPY = NumPy()
