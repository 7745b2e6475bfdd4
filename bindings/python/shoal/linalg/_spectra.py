"""Eigenvalues, singular values, and what is made from them. A block fails if it is not finite."""

from typing import Any, Generic, Literal, NamedTuple

from shoal._dispatch import Array, array_function, as_arrays, owner_of, run
from shoal._frameworks.base import adjoint


class EighResult(NamedTuple, Generic[Array]):
    eigenvalues: Any
    eigenvectors: Array


class SVDResult(NamedTuple, Generic[Array]):
    U: Array
    S: Any
    Vh: Array


class PolarResult(NamedTuple, Generic[Array]):
    U: Array
    P: Array


def _is_upper(triangle: str) -> bool:
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError(f"UPLO is {triangle!r}, but must be 'L' or 'U'")
    return triangle in "Uu"


@array_function(2)
def eigh_ex(
    a: Array, /, *, UPLO: Literal["L", "U"] = "L", check: bool = False
) -> tuple[EighResult[Array], Any]:
    values, vectors, info = run("eigh", (a,), (_is_upper(UPLO),), check)
    return EighResult(values, vectors), info


def eigh(a: Array, /, *, UPLO: Literal["L", "U"] = "L") -> EighResult[Array]:
    """A Hermitian matrix's ascending eigenvalues, and its eigenvectors as columns. One triangle is read."""
    return eigh_ex(a, UPLO=UPLO, check=True)[0]


@array_function(2)
def eigvalsh_ex(a: Any, /, *, UPLO: Literal["L", "U"] = "L", check: bool = False) -> tuple[Any, Any]:
    values, info = run("eigvalsh", (a,), (_is_upper(UPLO),), check)
    return values, info


def eigvalsh(a: Any, /, *, UPLO: Literal["L", "U"] = "L") -> Any:
    """eigh's eigenvalues alone."""
    return eigvalsh_ex(a, UPLO=UPLO, check=True)[0]


def _completed(columns: Any) -> Any:
    """Orthonormal columns, and enough others to make them square."""
    count = columns.shape[-1]
    if count == columns.shape[-2]:
        return columns
    return owner_of(columns).xp.concatenate(
        [columns, run("qr_complete", (columns,))[0][..., count:]], axis=-1
    )


@array_function(2)
def svd_ex(a: Array, /, *, full_matrices: bool = True, check: bool = False) -> tuple[SVDResult[Array], Any]:
    u, values, vh, info = run("svd", (a,), (), check)
    if full_matrices and u.shape[-2] != vh.shape[-1]:
        u, vh = _completed(u), _completed(vh.swapaxes(-1, -2)).swapaxes(-1, -2)
    return SVDResult(u, values, vh), info


def svd(a: Array, /, *, full_matrices: bool = True) -> SVDResult[Array]:
    """a = U diag(S) Vh, with S descending. Without `full_matrices`, U and Vh have only min(M, N) vectors."""
    return svd_ex(a, full_matrices=full_matrices, check=True)[0]


@array_function(2)
def svdvals_ex(a: Any, /, *, check: bool = False) -> tuple[Any, Any]:
    values, info = run("svdvals", (a,), (), check)
    return values, info


def svdvals(a: Any, /) -> Any:
    """svd's singular values alone."""
    return svdvals_ex(a, check=True)[0]


def _is_significant(values: Any, shape: tuple[int, ...], rtol: Any) -> Any:
    xp = owner_of(values).xp
    if rtol is None:
        rtol = max(shape[-2:]) * float(xp.finfo(values.dtype).eps)
    if not isinstance(rtol, int | float):
        rtol = as_arrays([values, rtol])[1][..., None]
    elif not rtol >= 0:
        raise ValueError(f"rtol is {rtol}, but must not be negative")
    return values > rtol * values[..., :1]


@array_function(2)
def matrix_rank_ex(a: Any, /, *, rtol: Any = None, check: bool = False) -> tuple[Any, Any]:
    values, info = run("svdvals", (a,), (), check)
    return _is_significant(values, a.shape, rtol).sum(-1), info


def matrix_rank(a: Any, /, *, rtol: Any = None) -> Any:
    """How many singular values exceed `rtol` times the largest. The default is max(M, N) ε."""
    return matrix_rank_ex(a, rtol=rtol, check=True)[0]


@array_function(2)
def pinv_ex(a: Any, /, *, rtol: Any = None, check: bool = False) -> tuple[Any, Any]:
    framework = owner_of(a)
    u, values, vh, info = run("svd", (framework.detached(a),), (), check)
    kept = _is_significant(values, a.shape, rtol)
    scaled = adjoint(vh) * (kept / framework.xp.where(kept, values, 1))[..., None, :]
    return run("as_pinv", (a, run("matmul", (scaled, adjoint(u)))[0]))[0], info


def pinv(a: Array, /, *, rtol: Any = None) -> Array:
    """The pseudo-inverse, from the singular values that matrix_rank counts."""
    inverse: Array = pinv_ex(a, rtol=rtol, check=True)[0]
    return inverse


@array_function(2)
def polar_ex(a: Any, /, *, check: bool = False) -> tuple[PolarResult[Any], Any]:
    if a.ndim < 2 or a.shape[-2] >= a.shape[-1]:
        u, p, info = run("polar", (a,), (), check)
        return PolarResult(u, p), info
    turned, _, info = run("polar", (adjoint(a),), (), check)
    p = run("matmul", (turned, a))[0]
    return PolarResult(adjoint(turned), (p + adjoint(p)) / 2), info


def polar(a: Array, /) -> PolarResult[Array]:
    """a = U P, where U has orthonormal columns or rows, and P is positive semidefinite."""
    return polar_ex(a, check=True)[0]
