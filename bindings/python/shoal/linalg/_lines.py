"""Tridiagonal, band and block-tridiagonal solves along any axis. The scales of the rows do not matter."""

import operator
from typing import Any

from shoal._dispatch import Array, array_function, owner_of, run
from shoal.linalg._solves import run_on_sides


def _axes_after(axis: int, rank: int) -> int:
    if not -rank <= operator.index(axis) < rank:
        raise ValueError(f"axis is {axis}, but the right-hand sides have {rank} axes for it")
    return -axis - 1 if axis < 0 else rank - 1 - axis


def _along_axis(diagonal: Any, length: int, after: int) -> Any:
    if diagonal.ndim <= 1 and after > 0:
        diagonal = diagonal.reshape((-1,) + (1,) * after)
    own = diagonal.shape[-1 - after] if diagonal.ndim > after else 1
    if own == length != 1:
        return diagonal
    if own != 1:
        raise ValueError(
            f"a diagonal has {own} entries, but each must have one for all {length} rows of a line"
        )
    shape = [1] * (after + 1 - diagonal.ndim) + list(diagonal.shape)
    shape[-1 - after] = length
    return owner_of(diagonal).xp.broadcast_to(diagonal, tuple(shape))


def _solve_lines(
    name: str, diagonals: tuple[Any, ...], b: Any, axis: int, periodic: bool, overwrite: bool, check: bool
) -> Any:
    after = _axes_after(axis, b.ndim)
    arrays = (*[_along_axis(each, b.shape[-1 - after], after) for each in diagonals], b)
    return tuple(run(name, arrays, (after, bool(periodic)), check, overwrite))


@array_function(1, 1, 1, 1)
def solve_tridiagonal_ex(
    dl: Any,
    d: Any,
    du: Any,
    b: Array,
    /,
    *,
    axis: int = -1,
    periodic: bool = False,
    overwrite: bool = False,
    check: bool = False,
) -> tuple[Array, Any]:
    x, info = _solve_lines("solve_tridiagonal", (dl, d, du), b, axis, periodic, overwrite, check)
    return x, info


def solve_tridiagonal(
    dl: Any, d: Any, du: Any, b: Array, /, *, axis: int = -1, periodic: bool = False, overwrite: bool = False
) -> Array:
    """Solves dl[i] x[i-1] + d[i] x[i] + du[i] x[i+1] = b[i] for every line of `b` along `axis`.

    A diagonal is a number, one line that serves all, or an array that broadcasts with `b`. So each is as
    long as a line. dl[0] and du[-1] close the ring if it is `periodic`, and are otherwise ignored.
    `overwrite` lets x replace `b`.
    """
    return solve_tridiagonal_ex(dl, d, du, b, axis=axis, periodic=periodic, overwrite=overwrite, check=True)[
        0
    ]


@array_function(1, 1, 1, 1, 1, 1)
def solve_pentadiagonal_ex(
    ds: Any,
    dl: Any,
    d: Any,
    du: Any,
    dw: Any,
    b: Array,
    /,
    *,
    axis: int = -1,
    periodic: bool = False,
    overwrite: bool = False,
    check: bool = False,
) -> tuple[Array, Any]:
    x, info = _solve_lines("solve_pentadiagonal", (ds, dl, d, du, dw), b, axis, periodic, overwrite, check)
    return x, info


def solve_pentadiagonal(
    ds: Any,
    dl: Any,
    d: Any,
    du: Any,
    dw: Any,
    b: Array,
    /,
    *,
    axis: int = -1,
    periodic: bool = False,
    overwrite: bool = False,
) -> Array:
    """As solve_tridiagonal, with the further terms ds[i] x[i-2] and dw[i] x[i+2]."""
    return solve_pentadiagonal_ex(
        ds, dl, d, du, dw, b, axis=axis, periodic=periodic, overwrite=overwrite, check=True
    )[0]


@array_function(2, 2, ends_with_sides=True)
def _solve_banded(ab: Any, b: Any, /, *, widths: tuple[int, int], axis: int | None, check: bool) -> Any:
    below, above = map(operator.index, widths)
    if min(below, above) < 0 or (ab.ndim >= 2 and ab.shape[-2] != below + above + 1):
        raise ValueError(
            f"the widths are {below} and {above}, which does not suit a band of the shape {tuple(ab.shape)}"
        )
    if axis is None:
        return tuple(run_on_sides("solve_banded", (ab, b), (below,), check))
    xp, place = owner_of(b).xp, -1 - _axes_after(axis, b.ndim)
    x, info = run("solve_banded", (ab, xp.moveaxis(b, place, -1)[..., None]), (below,), check)
    return xp.moveaxis(x[..., 0], -1, place), info


def solve_banded_ex(
    widths: tuple[int, int], ab: Any, b: Array, /, *, axis: int | None = None, check: bool = False
) -> tuple[Array, Any]:
    below, above = widths  # a list would be taken for one width a block
    x, info = _solve_banded(ab, b, widths=(below, above), axis=axis, check=check)
    return x, info


def solve_banded(widths: tuple[int, int], ab: Any, b: Array, /, *, axis: int | None = None) -> Array:
    """Solves with a band in SciPy's storage: for the widths (l, u), ab[..., u + i - j, j] is a[i, j].

    `b` is as in solve. With an `axis` it holds lines along that, and its other axes are the batch.
    """
    return solve_banded_ex(widths, ab, b, axis=axis, check=True)[0]


def _at_every_point(blocks: Any, points: int) -> Any:
    if blocks.ndim < 2 or (blocks.ndim > 2 and blocks.shape[-3] != 1):
        return blocks
    return owner_of(blocks).xp.broadcast_to(blocks, (*blocks.shape[:-3], points, *blocks.shape[-2:]))


@array_function(3, 3, 3, 2)
def solve_block_tridiagonal_ex(
    lower: Any,
    diagonal: Any,
    upper: Any,
    b: Any,
    /,
    *,
    axis: int | None = None,
    periodic: bool = False,
    check: bool = False,
) -> tuple[Any, Any]:
    after = 0 if axis is None else _axes_after(axis, b.ndim) - 1
    if after < 0:
        raise ValueError(f"axis is {axis}, but the last axis of b holds the unknowns at one point")
    if b.ndim < 2:
        raise ValueError(f"b has the shape {tuple(b.shape)}, but needs an axis of points and one of unknowns")
    xp = owner_of(b).xp
    lines = xp.moveaxis(b, -2 - after, -2)
    blocks = [
        _at_every_point(each if each.ndim <= 3 else xp.moveaxis(each, -3 - after, -3), lines.shape[-2])
        for each in (lower, diagonal, upper)
    ]
    x, info = run("solve_block_tridiagonal", (*blocks, lines), (bool(periodic),), check)
    return xp.moveaxis(x, -2, -2 - after), info


def solve_block_tridiagonal(
    lower: Any,
    diagonal: Any,
    upper: Any,
    b: Array,
    /,
    *,
    axis: int | None = None,
    periodic: bool = False,
) -> Array:
    """As solve_tridiagonal, where each point has B unknowns in the last axis of `b`, and blocks of B x B.

    By default the shapes are (..., N, B) and (..., N, B, B). `axis` names another axis of `b` for the lines.
    Blocks with three axes are one line that serves all, and a block with two serves every point.
    """
    x: Array = solve_block_tridiagonal_ex(
        lower, diagonal, upper, b, axis=axis, periodic=periodic, check=True
    )[0]
    return x
