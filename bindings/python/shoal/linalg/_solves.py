"""Solves with dense matrices. A `b` with one axis is a vector, and any other holds columns."""

import operator
from typing import Any, Generic, NamedTuple

from shoal._dispatch import Array, array_function, run
from shoal._shapes import Options


class LstsqResult(NamedTuple, Generic[Array]):
    x: Array
    rank: Any


class CondenseResult(NamedTuple, Generic[Array]):
    """The outer unknowns solve `schur @ outer = load`. The inner ones are then `inner - coupling @ outer`."""

    schur: Array
    load: Array
    coupling: Array
    inner: Array

    def _without_last_axis(self: Any) -> Any:
        """For loads that were one vector."""
        return self._replace(load=self.load[..., 0], inner=self.inner[..., 0])


def run_on_sides(
    name: str, arrays: tuple[Any, ...], options: Options = (), check: bool = False, overwrite: bool = False
) -> Any:
    """The last array holds right-hand sides, and the first result their solutions."""
    if arrays[-1].ndim != 1:
        return run(name, arrays, options, check, overwrite)
    x, *rest = run(name, (*arrays[:-1], arrays[-1][:, None]), options, check, overwrite)
    return x[..., 0], *rest


@array_function(2, 2, ends_with_sides=True)
def solve_ex(a: Array, b: Any, /, *, overwrite: bool = False, check: bool = False) -> tuple[Array, Any]:
    x, info = run_on_sides("solve", (a, b), (), check, overwrite)
    return x, info


def solve(a: Array, b: Any, /, *, overwrite: bool = False) -> Array:
    """x with a @ x = b, however the rows are scaled. For a batch of vectors, pass `b[..., None]`.

    A block that is singular to rounding fails too. `overwrite` lets x replace `b`.
    """
    return solve_ex(a, b, overwrite=overwrite, check=True)[0]


@array_function(2, 1, 2, ends_with_sides=True)
def _lu_solve(lu: Any, pivots: Any, b: Any, /, *, trans: int) -> Any:
    return run_on_sides("lu_solve", (lu, pivots, b), (trans,))[0]


def lu_solve(factors: tuple[Array, Any], b: Any, /, *, trans: int = 0) -> Array:
    """Solves with the result of lu_factor. `trans` is 1 for the transpose, and 2 for the adjoint.

    Pivots that LU cannot give, such as most that count from 0, raise ValueError on the host and give NaN
    on a GPU.
    """
    if trans not in (0, 1, 2):
        raise ValueError(f"trans is {trans!r}, but must be 0, 1 or 2")
    if not isinstance(factors, tuple | list) or len(factors) != 2:
        raise TypeError("factors must be the pair that lu_factor returns")
    x: Array = _lu_solve(*factors, b, trans=trans)
    return x


@array_function(2, 2, ends_with_sides=True)
def cho_solve(factor: Array, b: Any, /, *, upper: bool = False) -> Array:
    """Solves with the result of cholesky, for the same `upper`."""
    x: Array = run_on_sides("cho_solve", (factor, b), (bool(upper),))[0]
    return x


@array_function(2, 2, ends_with_sides=True)
def solve_triangular(a: Array, b: Any, /, *, upper: bool, unit_diagonal: bool = False) -> Array:
    """Solves with one triangle of `a`. A zero on its diagonal gives infinities or NaN."""
    x: Array = run_on_sides("solve_triangular", (a, b), (bool(upper), bool(unit_diagonal)))[0]
    return x


@array_function(2, 2, ends_with_sides=True)
def lstsq_ex(a: Array, b: Any, /, *, rtol: float | None = None, check: bool = False) -> LstsqResult[Array]:
    """The rank serves as the info: it is -1 for a block that is not finite."""
    if rtol is not None and not rtol >= 0:
        raise ValueError(f"rtol is {rtol}, but must not be negative")
    return LstsqResult(*run_on_sides("lstsq", (a, b), (-1.0 if rtol is None else float(rtol),), check))


def lstsq(a: Array, b: Any, /, *, rtol: float | None = None) -> LstsqResult[Array]:
    """The shortest x that minimises |a @ x - b|, for any shape and rank, and that rank.

    Singular values under about `rtol` times the largest count as zero. The default is max(M, N) ε.
    """
    return lstsq_ex(a, b, rtol=rtol, check=True)


@array_function(2, 2, ends_with_sides=True)
def _condense(a: Any, b: Any, /, *, k: int, check: bool) -> tuple[CondenseResult[Any], Any]:
    if a.ndim >= 2 and not 0 <= operator.index(k) <= a.shape[-1]:
        raise ValueError(f"k is {k}, but must be from 0 to {a.shape[-1]}")
    *parts, info = run("condense", (a, b[:, None] if b.ndim == 1 else b), (k,), check)
    result = CondenseResult(*parts)
    return result._without_last_axis() if b.ndim == 1 else result, info


@array_function(2)
def _condense_without_loads(a: Any, /, *, k: int, check: bool) -> tuple[CondenseResult[Any], Any]:
    return _condense(a, a[..., :0], k=k, check=check)


def condense_ex(
    a: Array, k: Any, b: Any = None, /, *, check: bool = False
) -> tuple[CondenseResult[Array], Any]:
    return _condense_without_loads(a, k=k, check=check) if b is None else _condense(a, b, k=k, check=check)


def condense(a: Array, k: int | list[int], b: Any = None, /) -> CondenseResult[Array]:
    """Static condensation: eliminates the first `k` unknowns of a @ x = b. Only an exact zero pivot fails.

    Without `b`, the loads in the result have no columns. With lists of blocks, `k` may be a list too.
    """
    return condense_ex(a, k, b, check=True)[0]
