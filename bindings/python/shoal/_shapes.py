"""The extension's operations, and the shapes of their results. native/operation.hpp explains the fields."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from shoal import _native
from shoal._errors import LinAlgError

Shape: TypeAlias = tuple[int, ...]
Options: TypeAlias = tuple[float, ...]


class Slot(NamedTuple):
    axes: str
    kind: str  # scalar, real or integer
    is_by_columns: bool


@dataclass(frozen=True, eq=False)
class Operation:
    number: int
    name: str
    inputs: tuple[Slot, ...]
    results: tuple[Slot, ...]
    failure: str  # empty if no block can fail
    marks_by_sign: bool
    reusable: int
    is_along_axis: bool

    def trailing(self, options: Options) -> int:
        """How many of the batch's axes follow a block's."""
        return int(options[0]) if self.is_along_axis else 0


OPERATIONS = {
    name: Operation(
        number,
        name,
        tuple(map(Slot._make, inputs)),
        tuple(map(Slot._make, results)),
        failure,
        by_sign,
        reusable,
        along,
    )
    for number, (name, inputs, results, failure, by_sign, reusable, along) in enumerate(
        _native.describe_operations()
    )
}


def _broadcast(first: Shape, second: Shape) -> Shape | None:
    """PyTorch's symbolic sizes are only compared, which NumPy's function would not keep to."""
    rank = max(len(first), len(second))
    pairs = list(zip((1,) * (rank - len(first)) + first, (1,) * (rank - len(second)) + second, strict=True))
    if any(one != other and one != 1 and other != 1 for one, other in pairs):
        return None
    return tuple(other if one == 1 else one for one, other in pairs)


def result_shapes(operation: Operation, shapes: Sequence[Shape], options: Options) -> list[Shape]:
    """It raises an error that names the cause if the inputs' shapes do not suit each other."""
    trailing = operation.trailing(options)
    sizes: dict[str, int] = {}
    batch: Shape = ()
    for slot, given in zip(operation.inputs, shapes, strict=True):
        shape = tuple(given)
        start = len(shape) - trailing - len(slot.axes)
        end = start + len(slot.axes)
        if start < 0:
            raise LinAlgError(
                f"an operand has the shape {shape}, but needs at least {len(shape) - start} axes"
            )
        if len(shape) > _native.MOST_AXES:
            raise ValueError(f"an operand has {len(shape)} axes, but may have at most {_native.MOST_AXES}")
        if len(set(slot.axes)) < len(slot.axes) and shape[-1] != shape[-2]:
            raise LinAlgError(f"a matrix has the shape {shape}, but its last two axes must be equally long")
        for letter, size in zip(slot.axes, shape[start:end], strict=True):
            if sizes.setdefault(letter, size) != size:
                raise LinAlgError(
                    f"Incompatible dimensions: {size} stands for {sizes[letter]} in {_listed(shapes)}"
                )
        joint = _broadcast(batch, shape[:start] + shape[end:])
        if joint is None:
            raise ValueError(f"the batches of the shapes {_listed(shapes)} cannot be broadcast together")
        batch = joint
    if "m" in sizes and "n" in sizes:
        sizes["p"] = min(sizes["m"], sizes["n"])
    if operation.name == "condense":
        sizes["i"], sizes["e"] = int(options[0]), sizes["n"] - int(options[0])
    middle = len(batch) - trailing
    return [
        batch[:middle] + tuple(sizes[letter] for letter in slot.axes) + batch[middle:]
        for slot in operation.results
    ]


def _listed(shapes: Sequence[Shape]) -> str:
    return " and ".join(str(tuple(shape)) for shape in shapes)
