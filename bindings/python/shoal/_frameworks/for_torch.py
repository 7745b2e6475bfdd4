"""PyTorch. Each operation is a custom operator, `torch.ops.shoal.<name>`. A call that nothing traces or
differentiates goes around it, which saves most of its time on the host."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch

from shoal._frameworks.base import ELEMENTS, Framework, element_of, result_elements
from shoal._gradients import WITHOUT_RESULTS, gradients_of
from shoal._native import ArrayLibrary
from shoal._shapes import OPERATIONS, Operation, Options, Shape, result_shapes

_DTYPES = [getattr(torch, element) for element in ELEMENTS]
_PLAIN_TYPES = (torch.Tensor, torch.nn.Parameter)
_NO_FORWARD_MODE = "Shoal has gradients in reverse mode only"


def _empty(like: Any, shape: Shape, steps: Shape, is_by_rows: bool, element: int) -> Any:
    return like.new_empty_strided(shape, steps, dtype=_DTYPES[element])


def _stream(device: int) -> int:
    # The public way makes a Stream object, and takes ten times as long.
    stream: int = torch._C._cuda_getCurrentRawStream(device)
    return stream


def _resolved(tensor: Any) -> Any:
    """DLPack has no place for a conjugation or a sign that is yet to be applied."""
    return tensor.resolve_conj().resolve_neg() if tensor.is_conj() or tensor.is_neg() else tensor


def _is_in_forward_mode() -> bool:
    return bool(torch.autograd.forward_ad._current_level >= 0)


def _is_traced() -> bool:
    return bool(
        torch.compiler.is_compiling()
        or torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._get_tracing_state()
    )


class Torch(Framework):
    name = "PyTorch"
    xp = torch
    library = ArrayLibrary(torch.utils.dlpack.to_dlpack, _empty, torch.Tensor.data_ptr, _stream)
    integers_are_double = False

    def cast(self, array: Any, element: str) -> Any:
        return array.to(getattr(torch, element))

    def from_numpy(self, array: Any, like: Any) -> Any:
        return torch.tensor(array, device=like.device)

    def number(self, value: complex, element: str, like: Any) -> Any:
        return like.new_full((), value, dtype=getattr(torch, element))

    def arange(self, count: int, like: Any) -> Any:
        return torch.arange(count, device=like.device)

    def detached(self, array: Any) -> Any:
        return array.detach()

    def default_precision(self) -> str:
        return "float64" if torch.get_default_dtype() == torch.float64 else "float32"

    def run(
        self, operation: Operation, arrays: tuple[Any, ...], options: Options, check: bool, overwrite: bool
    ) -> Sequence[Any]:
        if _is_traced() or _is_in_forward_mode():
            return self.by_operator(operation, arrays, options, check)
        for tensor in arrays:
            if (
                type(tensor) not in _PLAIN_TYPES
                or tensor.is_conj()
                or tensor.is_neg()
                or tensor.is_meta
                or torch._C._functorch.is_legacy_batchedtensor(tensor)
                or (tensor.requires_grad and torch.is_grad_enabled())
            ):
                return self.by_operator(operation, arrays, options, check)
        if overwrite:
            torch.autograd.graph.increment_version(arrays[operation.reusable])
        return Framework.run(self, operation, arrays, options, check, overwrite)

    def by_operator(
        self, operation: Operation, arrays: tuple[Any, ...], options: Options, check: bool
    ) -> Sequence[Any]:
        operator = getattr(torch.ops.shoal, operation.name)
        if torch.compiler.is_compiling():
            if _is_in_forward_mode():
                raise NotImplementedError(_NO_FORWARD_MODE)
        elif _is_in_forward_mode() or torch._C._are_functorch_transforms_active():
            operator = _FUNCTIONS[operation.name].apply
        results = operator(
            *self.prepared(operation, arrays, options), tuple(float(each) for each in options), check
        )
        return results if len(operation.results) > 1 else (results,)


TORCH = Torch()


def _returned(results: Sequence[Any]) -> Any:
    return tuple(results) if len(results) > 1 else results[0]


def _compute(operation: Operation, *arguments: Any) -> Any:
    *tensors, options, check = arguments
    return _returned(
        Framework.run(TORCH, operation, tuple(map(_resolved, tensors)), tuple(options), check, False)
    )


def _fake(operation: Operation, *arguments: Any) -> Any:
    *tensors, options, _ = arguments
    shapes = result_shapes(operation, [tensor.shape for tensor in tensors], tuple(options))
    results = []
    for slot, shape, element in zip(
        operation.results, shapes, result_elements(operation, element_of(tensors[0])), strict=True
    ):
        stored = (*shape[:-2], shape[-1], shape[-2]) if slot.is_by_columns else shape
        result = tensors[0].new_empty(stored, dtype=getattr(torch, element))
        results.append(result.new_empty_strided(shape, result.mT.stride()) if slot.is_by_columns else result)
    return _returned(results)


def _save(operation: Operation, ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
    ctx.options = tuple(inputs[-2])
    ctx.set_materialize_grads(False)
    results = output if isinstance(output, tuple) else (output,)
    ctx.save_for_backward(*inputs[:-2], *(() if operation.name in WITHOUT_RESULTS else results))


def _refuse(like: Any, given: Any, reason: str) -> Any:
    raise NotImplementedError(reason)


def _backward(operation: Operation, ctx: Any, *gradients: Any) -> tuple[Any, ...]:
    saved, count = ctx.saved_tensors, len(operation.inputs)
    used = [each for each in gradients if each is not None]
    if not used:
        return (None,) * (count + 2)
    try:
        found = gradients_of(operation, TORCH, saved[:count], saved[count:], gradients, ctx.options)
    except NotImplementedError as error:
        # torch.compile traces this even if nobody will ask for a gradient, so an operator raises the error.
        found = [torch.ops.shoal.refuse(each, used[0], str(error)) for each in saved[:count]]
    return *found, None, None


def _refuse_tangents(*arguments: Any) -> Any:
    raise NotImplementedError(_NO_FORWARD_MODE)


def _as_function(operation: Operation) -> Any:
    """torch.func cannot differentiate a custom operator, and forward mode would drop its tangents."""
    methods: dict[str, Any] = {
        "forward": lambda *arguments: getattr(torch.ops.shoal, operation.name)(*arguments),
        "setup_context": partial(_save, operation),
        "backward": partial(_backward, operation),
        "vmap": partial(_map, operation, lambda *arguments: _FUNCTIONS[operation.name].apply(*arguments)),
        "jvp": _refuse_tangents,
    }
    return type(
        operation.name,
        (torch.autograd.Function,),
        {name: staticmethod(each) for name, each in methods.items()},
    )


def _map(
    operation: Operation, operator: Any, info: Any, axes: tuple[int | None, ...], *arguments: Any
) -> tuple[Any, Any]:
    """The mapped axis becomes the first of the batch."""
    *tensors, options, check = arguments
    moved = [
        tensor[None] if axis is None else tensor.movedim(axis, 0)
        for tensor, axis in zip(tensors, axes, strict=False)
    ]
    ranks = [tensor.ndim - len(slot.axes) for tensor, slot in zip(moved, operation.inputs, strict=True)]
    aligned = [
        tensor[(slice(None), *[None] * (max(ranks) - rank))]
        for tensor, rank in zip(moved, ranks, strict=True)
    ]
    return operator(*aligned, options, check), _returned([0] * len(operation.results))


def _register(operation: Operation) -> None:
    parameters = "".join(f"Tensor x{i}, " for i in range(len(operation.inputs)))
    results = ", ".join(["Tensor"] * len(operation.results))
    operator = torch.library.custom_op(
        f"shoal::{operation.name}",
        partial(_compute, operation),
        mutates_args=(),
        schema=f"({parameters}float[] options, bool check) -> ({results})",
    )
    operator.register_fake(partial(_fake, operation))
    operator.register_autograd(partial(_backward, operation), setup_context=partial(_save, operation))
    operator.register_vmap(partial(_map, operation, getattr(torch.ops.shoal, operation.name)))


for _operation in OPERATIONS.values():
    _register(_operation)
_FUNCTIONS = {name: _as_function(operation) for name, operation in OPERATIONS.items()}
torch.library.custom_op(
    "shoal::refuse", _refuse, mutates_args=(), schema="(Tensor like, Tensor given, str reason) -> Tensor"
).register_fake(lambda like, given, reason: torch.empty_like(like))
