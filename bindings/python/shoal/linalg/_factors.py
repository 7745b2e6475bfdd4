"""Products, inverses, determinants and factorisations."""

from typing import Any, Generic, Literal, NamedTuple, overload

from shoal._dispatch import Array, array_function, run


class SlogdetResult(NamedTuple, Generic[Array]):
    sign: Array
    logabsdet: Any


class LUResult(NamedTuple, Generic[Array]):
    lu: Array
    pivots: Any


class QRResult(NamedTuple, Generic[Array]):
    Q: Array
    R: Array


def _product(a: Any, b: Any) -> Any:
    if a.ndim == 1 and b.ndim >= 1:
        return _product(a[None], b)[(..., 0) if b.ndim == 1 else (..., 0, slice(None))][()]
    return run("matmul", (a, b[:, None]))[0][..., 0] if b.ndim == 1 else run("matmul", (a, b))[0]


@array_function(2, 2, ends_with_sides=True)
def matmul(a: Array, b: Any, /) -> Array:
    """a @ b. An operand with one axis is a vector. Integers are multiplied as floating-point numbers."""
    product: Array = _product(a, b)
    return product


@array_function(2)
def inv_ex(a: Array, /, *, overwrite: bool = False, check: bool = False) -> tuple[Array, Any]:
    inverse, info = run("inv", (a,), (), check, overwrite)
    return inverse, info


def inv(a: Array, /, *, overwrite: bool = False) -> Array:
    """The inverse. A block that is singular to rounding fails too. `overwrite` lets it replace `a`."""
    return inv_ex(a, overwrite=overwrite, check=True)[0]


@array_function(2)
def det(a: Any, /) -> Any:
    """The determinant. It is 0 for a block that is singular to rounding."""
    return run("det", (a,))[0]


@array_function(2)
def slogdet(a: Array, /) -> SlogdetResult[Array]:
    """The determinant's sign and the logarithm of its size, which are right even where it is out of range.

    They are 0 and -inf for a block that is singular to rounding.
    """
    return SlogdetResult(*run("slogdet", (a,)))


@array_function(2)
def cholesky_ex(
    a: Array, /, *, upper: bool = False, overwrite: bool = False, check: bool = False
) -> tuple[Array, Any]:
    factor, info = run("cholesky", (a,), (bool(upper),), check, overwrite)
    return factor, info


def cholesky(a: Array, /, *, upper: bool = False, overwrite: bool = False) -> Array:
    """L with a = L Lᴴ, or U with a = Uᴴ U. Only that triangle is read. `overwrite` lets it replace `a`."""
    return cholesky_ex(a, upper=upper, overwrite=overwrite, check=True)[0]


@array_function(2)
def lu_factor_ex(a: Array, /, *, check: bool = False) -> tuple[LUResult[Array], Any]:
    lu, pivots, info = run("lu_factor", (a,), (), check)
    return LUResult(lu, pivots), info


def lu_factor(a: Array, /) -> LUResult[Array]:
    """LAPACK's LU, for lu_solve. The pivots count from 1, as PyTorch's do. Only an exact zero pivot fails."""
    return lu_factor_ex(a, check=True)[0]


@overload
def qr(a: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult[Array]: ...
@overload
def qr(a: Array, /, *, mode: Literal["r"]) -> Array: ...
@array_function(2)
def qr(a: Any, /, *, mode: str = "reduced") -> Any:
    """a = Q R. Q has min(M, N) columns, or M if `mode` is "complete". With "r" the result is R alone."""
    if mode == "r":
        return run("qr_r", (a,))[0]
    if mode not in ("reduced", "complete"):
        raise ValueError(f"mode is {mode!r}, but must be 'reduced', 'complete' or 'r'")
    return QRResult(*run("qr" if mode == "reduced" else "qr_complete", (a,)))
