"""JAX. Each operation is a call through XLA's foreign function interface."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import jax
import jax.numpy as jnp
import numpy
from jax.custom_derivatives import SymbolicZero

from shoal import _native
from shoal._errors import LinAlgError
from shoal._frameworks.base import Framework, element_of, result_elements
from shoal._shapes import Operation, Options, result_shapes

_TARGET = "shoal_operation"
_OPTION_COUNT = 2

if not hasattr(_native, "XLA_HANDLERS"):
    raise ImportError("this build of Shoal cannot serve JAX; build it again where jaxlib is installed")
for _platform, _handler in _native.XLA_HANDLERS.items():
    jax.ffi.register_ffi_target(_TARGET, _handler, platform=_platform)


def _call(operation: Operation, arrays: Sequence[Any], options: Options, check: bool) -> tuple[Any, ...]:
    shapes = result_shapes(operation, [array.shape for array in arrays], options)
    elements = result_elements(operation, element_of(arrays[0]))
    layouts = [
        (*range(len(shape) - 2), len(shape) - 1, len(shape) - 2) if slot.is_by_columns else None
        for slot, shape in zip(operation.results, shapes, strict=True)
    ]
    # vmap puts its axis in front of every operand, so their batches must have equally many.
    ranks = [array.ndim - len(slot.axes) for array, slot in zip(arrays, operation.inputs, strict=True)]
    aligned = [
        array.reshape((1,) * (max(ranks) - rank) + array.shape)
        for array, rank in zip(arrays, ranks, strict=True)
    ]
    types = [jax.ShapeDtypeStruct(shape, element) for shape, element in zip(shapes, elements, strict=True)]
    call = jax.ffi.ffi_call(_TARGET, types, vmap_method="expand_dims", output_layouts=layouts)
    padded = numpy.array([*options, 0, 0][:_OPTION_COUNT], numpy.float64)
    return tuple(call(*aligned, operation=numpy.int64(operation.number), options=padded, checks=check))


@lru_cache(maxsize=256)
def _compiled(operation: Operation, options: Options, check: bool) -> Callable[..., tuple[Any, ...]]:
    call = jax.custom_vjp(lambda *arrays: _call(operation, arrays, options, check))

    def forward(*primals: Any) -> tuple[tuple[Any, ...], Any]:
        arrays = [each.value for each in primals]
        results = call(*arrays)
        return results, (arrays, results)

    # JAX's cotangents are the conjugates of PyTorch's gradients.
    def backward(saved: Any, cotangents: Sequence[Any]) -> tuple[Any, ...]:
        from shoal._gradients import gradients_of

        given = [
            None if isinstance(each, SymbolicZero) or each.dtype == jax.dtypes.float0 else each.conj()
            for each in cotangents
        ]
        return tuple(each.conj() for each in gradients_of(operation, JAX, saved[0], saved[1], given, options))

    call.defvjp(forward, backward, symbolic_zeros=True)
    compiled: Callable[..., tuple[Any, ...]] = jax.jit(
        lambda *arrays: call(*JAX.prepared(operation, arrays, options))
    )
    return compiled


def _is_traced(arrays: Sequence[Any]) -> bool:
    return any(isinstance(array, jax.core.Tracer) for array in arrays)


class Jax(Framework):
    name = "JAX"
    xp = jnp
    integers_are_double = False

    def cast(self, array: Any, element: str) -> Any:
        return array.astype(element)

    def from_numpy(self, array: Any, like: Any) -> Any:
        return jnp.asarray(array)

    def detached(self, array: Any) -> Any:
        return jax.lax.stop_gradient(array)

    def default_precision(self) -> str:
        return str(jnp.result_type(float))

    def check_devices(self, arrays: Sequence[Any]) -> None:
        """JAX does that itself."""

    def run(
        self, operation: Operation, arrays: tuple[Any, ...], options: Options, check: bool, overwrite: bool
    ) -> Sequence[Any]:
        """Python can raise an error only for results that it can see. A traced call checks itself."""
        if not (check and _is_traced(arrays)):
            results = _compiled(operation, options, False)(*arrays)
            if not check:
                return results
            if not _is_traced(results):
                failed = results[-1] < 0 if operation.marks_by_sign else results[-1] != 0
                if failed.any():
                    raise LinAlgError(
                        operation.failure, tuple(map(int, numpy.argwhere(numpy.asarray(failed))[0]))
                    )
                return results
        return _compiled(operation, options, True)(*arrays)


JAX = Jax()
