"""Lists of blocks of mixed sizes. Those of one shape are stacked, and go through the function together."""

from collections.abc import Callable, Sequence
from typing import Any

from shoal._errors import LinAlgError
from shoal._frameworks import framework_of


def is_list_of_blocks(operand: Any, rank: int) -> bool:
    """A list of numbers, or of a matrix's rows, is one array."""
    return (
        isinstance(operand, list | tuple)
        and len(operand) > 0
        and getattr(operand[0], "ndim", -1) >= max(rank, 1)
    )


def _rebuilt(model: tuple[Any, ...], items: list[Any]) -> Any:
    return getattr(type(model), "_make", tuple)(items)


def map_results(change: Callable[[Any], Any], results: Any) -> Any:
    """For an array, or for tuples of them."""
    return (
        _rebuilt(results, [map_results(change, each) for each in results])
        if isinstance(results, tuple)
        else change(results)
    )


def _in_order(groups: list[Any], places: list[list[int]]) -> Any:
    """From each group's stacked results to a list for each result."""
    if isinstance(groups[0], tuple):
        return _rebuilt(groups[0], [_in_order(list(parts), places) for parts in zip(*groups, strict=True)])
    blocks = {
        place: block
        for stack, own in zip(groups, places, strict=True)
        for place, block in zip(own, stack, strict=True)
    }
    return [blocks[place] for place in range(len(blocks))]


def _without_last_axis(results: Any) -> Any:
    """Of the solutions, which come first unless a result says otherwise."""
    if hasattr(results, "_without_last_axis"):
        return results._without_last_axis()
    return (
        _rebuilt(results, [_without_last_axis(results[0]), *results[1:]])
        if isinstance(results, tuple)
        else results[..., 0]
    )


def over_lists(
    function: Callable[..., Any],
    operands: Sequence[Any],
    keywords: dict[str, Any],
    ranks: Sequence[int],
    ends_with_sides: bool,
    as_arrays: Callable[[Sequence[Any]], list[Any]],
) -> Any:
    """A keyword's value may be a list too, with one for each block."""
    listed = {name: value for name, value in keywords.items() if isinstance(value, list)}
    if (
        not all(isinstance(each, list | tuple) for each in operands)
        or len(set(map(len, [*operands, *listed.values()]))) > 1
    ):
        raise ValueError(
            "an operand is a list or tuple of blocks, so every operand must be one of that length"
        )
    if keywords.get("axis") not in (None, -1):
        raise ValueError("a list's blocks are single lines, so they take no axis")
    for name, value in keywords.items():
        if getattr(value, "ndim", 0) > 0:
            raise ValueError(f"with a list of blocks, {name} must be a number or a list, but is an array")
    problems = [as_arrays(blocks) for blocks in zip(*operands, strict=True)]
    groups: dict[Any, list[int]] = {}
    for place, blocks in enumerate(problems):
        own = [block.ndim for block in blocks]
        if own[:-1] != list(ranks[:-1]) or not 0 <= ranks[-1] - own[-1] <= ends_with_sides:
            shapes = [tuple(each.shape) for each in blocks]
            raise ValueError(f"a list holds single blocks, but its item {place} has the shapes {shapes}")
        kinds = [
            (framework_of(block), block.shape, block.dtype, str(getattr(block, "device", "")))
            for block in blocks
        ]
        groups.setdefault((*kinds, *(value[place] for value in listed.values())), []).append(place)

    results, failures = [], []
    for key, places in groups.items():
        stacks = [key[0][0].xp.stack([problems[place][i] for place in places]) for i in range(len(ranks))]
        has_vectors = stacks[-1].ndim == ranks[-1]
        if has_vectors:
            stacks[-1] = stacks[-1][..., None]
        try:
            found = function(*stacks, **keywords | {name: value[places[0]] for name, value in listed.items()})
            results.append(_without_last_axis(found) if has_vectors else found)
        except LinAlgError as error:
            failures.append(LinAlgError(error.reason, (places[error.index[0] if error.index else 0],)))
    if failures:
        raise min(failures, key=lambda error: error.index)
    return _in_order(results, list(groups.values()))
