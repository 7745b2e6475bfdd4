"""What Shoal needs of an array library."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from shoal._native import ArrayLibrary
from shoal._shapes import Operation, Options, result_shapes

# In the extension's order.
ELEMENTS = ("float32", "float64", "complex64", "complex128", "int32")
REAL_PARTS = {"float32": "float32", "float64": "float64", "complex64": "float32", "complex128": "float64"}
COMPLEX_OF = {"float32": "complex64", "float64": "complex128"}


def element_of(array: Any) -> str:
    return str(getattr(array.dtype, "name", array.dtype)).removeprefix("torch.")


def adjoint(array: Any) -> Any:
    """CuPy 13 lacks mT, and the vectorised Jacobians of PyTorch lack swapaxes."""
    return (array.mT if hasattr(array, "mT") else array.swapaxes(-1, -2)).conj()


def is_integer(element: str) -> bool:
    return element.startswith(("int", "uint", "bool"))


def result_elements(operation: Operation, precision: str) -> list[str]:
    by_kind = {"scalar": precision, "real": REAL_PARTS[precision], "integer": "int32"}
    return [by_kind[slot.kind] for slot in operation.results]


class Framework(ABC):
    name: str
    xp: Any  # its module of functions
    library: ArrayLibrary
    integers_are_double = True  # otherwise they take the other operands' precision

    @abstractmethod
    def cast(self, array: Any, element: str) -> Any:
        """With such elements, in a form that the extension can take."""

    @abstractmethod
    def from_numpy(self, array: Any, like: Any) -> Any:
        """On the device of `like`."""

    def number(self, value: complex, element: str, like: Any) -> Any:
        """It is not copied from the host, which a graph could not do."""
        return self.xp.full((), value, element)

    def arange(self, count: int, like: Any) -> Any:
        return self.xp.arange(count)

    def detached(self, array: Any) -> Any:
        """No gradient passes through it."""
        return array

    def on_device_of(self, array: Any) -> AbstractContextManager[Any]:
        """For a library that makes arrays on its current device."""
        return nullcontext()

    def default_precision(self) -> str:
        return "float64"

    def check_devices(self, arrays: Sequence[Any]) -> None:
        if any(array.device != arrays[0].device for array in arrays):
            raise ValueError(
                f"the operands are on different devices: {', '.join(str(each.device) for each in arrays)}"
            )

    def precision_of(self, arrays: Sequence[Any]) -> str:
        elements = [element_of(array) for array in arrays]
        floating = [element for element in elements if not is_integer(element)]
        for element in floating:
            if element not in REAL_PARTS:
                raise TypeError(f"{element} is unsupported in linalg: use 32 or 64 bits, real or complex")
        if not floating or (self.integers_are_double and len(floating) < len(elements)):
            floating.append(self.default_precision())
        is_double = any(REAL_PARTS[element] == "float64" for element in floating)
        return ELEMENTS[is_double + 2 * any(element.startswith("complex") for element in floating)]

    def prepared(self, operation: Operation, arrays: Sequence[Any], options: Options) -> tuple[Any, ...]:
        """In one precision. Whatever is wrong with them raises an error."""
        pairs = list(zip(operation.inputs, arrays, strict=True))
        precision = self.precision_of([array for slot, array in pairs if slot.kind == "scalar"])
        for slot, array in pairs:
            if slot.kind == "integer" and not is_integer(element_of(array)):
                raise TypeError(f"pivots must be integers, but are {element_of(array)}")
        result_shapes(operation, [array.shape for array in arrays], options)
        self.check_devices(arrays)
        return tuple(
            self.cast(array, precision if slot.kind == "scalar" else "int32") for slot, array in pairs
        )

    def run(
        self, operation: Operation, arrays: tuple[Any, ...], options: Options, check: bool, overwrite: bool
    ) -> Sequence[Any]:
        """The extension tries the arrays as they are, since checks in Python outlast a small call."""
        results = self.library.run(operation.number, arrays, options, check, overwrite)
        if results is None:
            results = self.library.run(
                operation.number, self.prepared(operation, arrays, options), options, check, overwrite
            )
        if results is None:
            raise ValueError(
                f"Shoal works on the host and on CUDA GPUs, but an array is on {arrays[0].device}"
            )
        return results
