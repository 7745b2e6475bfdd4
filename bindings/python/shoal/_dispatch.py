"""From a public function's arguments to arrays of one library, and from those to an operation."""

from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar, cast

import numpy

from shoal._frameworks import FRAMEWORKS, framework_of
from shoal._frameworks.base import COMPLEX_OF, REAL_PARTS, Framework, element_of
from shoal._frameworks.for_numpy import NUMPY
from shoal._lists import is_list_of_blocks, map_results, over_lists
from shoal._shapes import OPERATIONS, Options

Array = TypeVar("Array")
_Function = TypeVar("_Function", bound=Callable[..., Any])
_HOST_MEMORY = (1, 3)  # DLPack's numbers for ordinary and pinned


def run(
    name: str, arrays: tuple[Any, ...], options: Options = (), check: bool = False, overwrite: bool = False
) -> Sequence[Any]:
    framework = FRAMEWORKS.get(type(arrays[0])) or owner_of(arrays[0])
    return framework.run(OPERATIONS[name], arrays, options, check, overwrite)


def owner_of(array: Any) -> Framework:
    """Of an array that has passed through an `array_function`, or of one of NumPy's scalars."""
    return framework_of(array) or NUMPY


def _imported(given: Any) -> Any:
    """Another library's array as one of those that Shoal knows. That waits for the producer's stream."""
    if framework_of(given) or isinstance(given, numpy.ndarray) or not hasattr(given, "__dlpack__"):
        return given
    if given.__dlpack_device__()[0] in _HOST_MEMORY:
        return numpy.from_dlpack(given)
    for name in ("cupy", "torch"):
        if find_spec(name):
            return import_module(name).from_dlpack(given)
    raise TypeError(f"a {type(given).__name__} on a GPU needs CuPy or PyTorch, to hold the results")


def _converted(given: Any, framework: Framework, arrays: Sequence[Any]) -> Any:
    """A number, a nested list or a subclass. `arrays` are the other operands, which are the framework's."""
    if isinstance(given, numpy.ma.MaskedArray):
        raise TypeError("Shoal would ignore an array's mask; pass its filled() values")
    if hasattr(given, "tocsr"):
        raise TypeError("shoal.linalg takes dense arrays; a sparse matrix is for shoal.sparse")
    if not arrays:
        return numpy.asarray(given)
    # Python's numbers have no precision of their own.
    if type(given) in (int, float, complex):
        real = REAL_PARTS[framework.precision_of(arrays)]
        return framework.number(given, COMPLEX_OF[real] if type(given) is complex else real, arrays[0])
    array = numpy.asarray(given)
    if framework is not NUMPY and isinstance(given, list | tuple) and array.dtype.kind in "fc":
        real = REAL_PARTS[framework.precision_of(arrays)]
        array = array.astype(COMPLEX_OF[real] if array.dtype.kind == "c" else real)
    return framework.from_numpy(array, arrays[0])


def as_arrays(operands: Sequence[Any]) -> list[Any]:
    imported = [_imported(each) for each in operands]
    owners = [framework_of(each) for each in imported]
    framework = next((owner for owner in owners if owner and owner is not NUMPY), NUMPY)
    for owner in owners:
        if owner and owner is not framework and not (owner is NUMPY and framework.name == "JAX"):
            raise TypeError(f"the operands mix arrays of {owner.name} and {framework.name}")
    own = [each for each, owner in zip(imported, owners, strict=True) if owner is framework]
    return [
        each if owner is framework else _converted(each, framework, own)
        for each, owner in zip(imported, owners, strict=True)
    ]


def _returned_like(model: Any, results: Any, least_rank: int) -> Any:
    if isinstance(model, numpy.ndarray):
        if type(model) is numpy.ndarray:
            return results
        return map_results(
            lambda each: (
                model.__array_wrap__(each)
                if each.ndim >= least_rank and element_of(each) != "int32"
                else each
            ),
            results,
        )
    if not framework_of(model) and hasattr(model, "__dlpack__") and hasattr(model, "__array_namespace__"):
        return map_results(
            lambda each: model.__array_namespace__().from_dlpack(
                numpy.asarray(each) if isinstance(each, numpy.generic) else each
            ),
            results,
        )
    return results


def array_function(*ranks: int, ends_with_sides: bool = False) -> Callable[[_Function], _Function]:
    """The function's positional arguments become arrays of one library. `ranks` are those of their blocks,
    and right-hand sides may have one axis less."""

    def decorate(function: _Function) -> _Function:
        def convert_and_call(operands: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            if len(operands) != len(ranks):
                return function(*operands, **keywords)
            if any(is_list_of_blocks(each, rank) for each, rank in zip(operands, ranks, strict=True)):
                return over_lists(function, operands, keywords, ranks, ends_with_sides, as_arrays)
            results = function(*as_arrays(operands), **keywords)
            return (
                _returned_like(operands[-1], results, 1)
                if ends_with_sides
                else _returned_like(operands[0], results, 2)
            )

        @wraps(function)
        def call(*operands: Any, **keywords: Any) -> Any:
            kind = type(operands[0]) if operands else None
            for operand in operands:
                if type(operand) is not kind:
                    return convert_and_call(operands, keywords)
            return (
                function(*operands, **keywords)
                if kind in FRAMEWORKS
                else convert_and_call(operands, keywords)
            )

        return cast(_Function, call)

    return decorate
