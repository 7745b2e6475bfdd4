"""Block-Jacobi and Krylov solvers for the sparse matrices of SciPy and CuPy. It imports neither."""

import operator
from collections.abc import Collection
from typing import Any, Generic, Literal, NamedTuple, SupportsIndex

from shoal._dispatch import Array, as_arrays, owner_of
from shoal._errors import LinAlgError
from shoal._frameworks.base import Framework, element_of
from shoal._native import Operator

__all__ = ["BlockJacobi", "NotConverged", "Solution", "solve"]

# These are in the C interface's orders.
Method = Literal["jacobi", "cg", "bicgstab", "gmres", "cgs", "fcg", "idr", "fgmres"]
_METHODS = ("jacobi", "cg", "bicgstab", "gmres", "cgs", "fcg", "idr", "fgmres")
_REASONS = ("", "reached its limit of iterations", "broke down", "met a NaN or an infinity", "was stopped")
_DETECTED, _UNIFORM, _GIVEN = range(3)


class Solution(NamedTuple, Generic[Array]):
    x: Array
    iterations: int
    residual: float  # |b - A x| / |b|, computed afresh from x


class NotConverged(LinAlgError):
    """`solution` has the best x that was checked, which is never worse than the first guess."""

    solution: Solution[Any]


def _order_of(matrix: Any) -> int:
    shape = tuple(getattr(matrix, "shape", ()))
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"a {type(matrix).__name__} has the shape {shape}, but must be a square matrix")
    return int(shape[0])


def _compressed(matrix: Any) -> Any:
    """As CSR, unless it is BSR with square blocks."""
    return matrix if matrix.format == "bsr" and len(set(matrix.blocksize)) == 1 else matrix.tocsr()


def _operator_of(compressed: Any, precision: str) -> Operator:
    framework, n = owner_of(compressed.data), _order_of(compressed)
    packed, side = (
        framework.xp.ascontiguousarray,
        compressed.blocksize[0] if compressed.format == "bsr" else 1,
    )
    starts, count = compressed.indptr, min(len(compressed.indices), len(compressed.data))
    if len(starts) != n // side + 1 or int(starts[-1]) > count:
        raise ValueError("the matrix's indptr does not suit its shape, its indices or its data")
    # An index beyond 32 bits must not wrap around into the matrix.
    columns = (
        compressed.indices if element_of(compressed.indices) == "int32" else compressed.indices.clip(-1, n)
    )
    return Operator.matrix(
        framework.library,
        n,
        side,
        packed(starts, "int32" if element_of(starts) == "int32" else "int64"),
        packed(columns, "int32"),
        packed(framework.cast(compressed.data, precision)),
    )


def _check_owner(array: Any, framework: Framework, name: str) -> None:
    if owner_of(array) is not framework:
        raise TypeError(
            f"{name} is an array of {owner_of(array).name}, but the matrix's are {framework.name}'s"
        )


class BlockJacobi:
    """The inverses of a sparse matrix's diagonal blocks. It serves as a LinearOperator, and as `M` in solve.

    blocks             None finds runs of rows with equal patterns, and merges them up to `largest` rows (32).
                       A number gives blocks of that size, and a list gives each one's. The limit is 512.
    on_singular        "raise", or "diagonal" to divide such a block's rows by their diagonal entries.
    storage_tolerance  lets an inverse be kept in fewer bits, where its error stays within that. Try 0.1.
    """

    def __init__(
        self,
        matrix: Any,
        blocks: SupportsIndex | Collection[SupportsIndex] | None = None,
        *,
        largest: int | None = None,
        on_singular: Literal["raise", "diagonal"] = "raise",
        storage_tolerance: float = 0.0,
    ) -> None:
        if not hasattr(matrix, "tocsr"):
            raise TypeError(
                f"the matrix must be a sparse one of SciPy or CuPy, but is a {type(matrix).__name__}"
            )
        if on_singular not in ("raise", "diagonal"):
            raise ValueError(f"on_singular is {on_singular!r}, but must be 'raise' or 'diagonal'")
        if blocks is not None and largest is not None:
            raise ValueError("largest is for blocks that are found, so it cannot come with blocks")
        compressed = _compressed(matrix)
        self._framework = owner_of(compressed.data)
        self._precision = self._framework.precision_of([compressed.data])
        self.shape = (_order_of(matrix),) * 2
        self.dtype = self._framework.xp.dtype(self._precision)
        given: Any = blocks
        is_listed = hasattr(blocks, "__len__")
        size = (
            0
            if is_listed
            else operator.index((32 if largest is None else largest) if blocks is None else given)
        )
        if size < 1 and not is_listed:
            raise ValueError(f"a block's size is {size}, but must be at least 1")
        with self._framework.on_device_of(compressed.data):
            whole = _operator_of(compressed, self._precision)
        found, self.block_count, self.singular_count, block, row = whole.block_jacobi(
            _GIVEN if is_listed else _DETECTED if blocks is None else _UNIFORM,
            0 if blocks is None and largest is None else size,
            [operator.index(each) for each in given] if is_listed else [],
            on_singular == "diagonal",
            storage_tolerance,
        )
        if found is None:
            raise LinAlgError(f"the matrix is singular or not finite from row {row},", (block,))
        self._operator = found

    def _apply(self, given: Any, is_adjoint: bool) -> Any:
        x, xp = as_arrays([given])[0], self._framework.xp
        _check_owner(x, self._framework, "x")
        if x.ndim not in (1, 2) or x.shape[0] != self.shape[0]:
            raise ValueError(f"x has the shape {x.shape}, but must have {self.shape[0]} rows")
        if x.dtype.kind == "c" and self.dtype.kind != "c":
            return self._apply(x.real, is_adjoint) + 1j * self._apply(x.imag, is_adjoint)
        with self._framework.on_device_of(x):
            vectors = xp.ascontiguousarray(self._framework.cast(x.T, self._precision))
            y = xp.empty_like(vectors)
            self._operator.apply(is_adjoint, x.shape[1] if x.ndim == 2 else 1, vectors, y)
            return self._framework.cast(y, self._framework.precision_of([x, y])).T

    def matvec(self, x: Array) -> Array:
        y: Array = self._apply(x, False)
        return y

    def rmatvec(self, x: Array) -> Array:
        """With the adjoint."""
        y: Array = self._apply(x, True)
        return y

    matmat = __matmul__ = matvec
    rmatmat = rmatvec


def _operator_for(given: Any, name: str, b: Any) -> Operator:
    """Anything else that can multiply is called back, through a copy of each vector."""
    framework, precision = owner_of(b), element_of(b)
    if _order_of(given) != len(b):
        raise ValueError(f"{name} has the shape {tuple(given.shape)}, but b has {len(b)} entries")
    if isinstance(given, BlockJacobi) and given._precision == precision and given._framework is framework:
        return given._operator
    if hasattr(given, "tocsr"):
        compressed = _compressed(given)
        _check_owner(b, owner_of(compressed.data), "b")
        return _operator_of(compressed, precision)

    def multiply(x: Any) -> Any:
        y = as_arrays([given.matvec(x) if hasattr(given, "matvec") else given @ x])[0]
        if y.size != len(b) or (y.dtype.kind == "c" and b.dtype.kind != "c"):
            raise ValueError(f"{name} gave {y.size} entries of {y.dtype} for {len(b)} of {b.dtype}")
        return framework.xp.ascontiguousarray(framework.cast(y, precision))

    return Operator.callback(framework.library, multiply, framework.xp.empty_like(b))


def solve(
    A: Any,
    b: Array,
    *,
    method: Method = "gmres",
    M: Any = None,
    x0: Array | None = None,
    rtol: float | None = None,
    maxiter: int | None = None,
    restart: int | None = None,
) -> Solution[Array]:
    """Solves A x = b, or raises NotConverged.

    A, M     are sparse matrices, or anything with a shape that can multiply a vector. M is near A's inverse.
    rtol     bounds |b - A x| / |b|, and the same with each row divided by its size. It is 1e-8, or 1e-4 in
             single precision.
    maxiter  is by default ten times the order, and at least 1000.
    restart  is the length of a GMRES cycle (50), or the s of IDR (4).
    """
    if method not in _METHODS:
        raise ValueError(f"method is {method!r}, but must be one of {', '.join(_METHODS)}")
    vectors = as_arrays([b] if x0 is None else [b, x0])
    framework = owner_of(vectors[0])
    if framework.name not in ("NumPy", "CuPy"):
        raise TypeError(f"b must be an array of NumPy or CuPy, but is one of {framework.name}")
    if any(each.shape != (_order_of(A),) for each in vectors):
        raise ValueError(
            f"b and x0 must have the shape ({_order_of(A)},), but have {[each.shape for each in vectors]}"
        )
    precision = framework.precision_of(
        [*vectors, *(each for each in (A, M) if getattr(each, "dtype", None) is not None)]
    )
    with framework.on_device_of(vectors[0]):
        sides = framework.xp.ascontiguousarray(framework.cast(vectors[0], precision))
        x = (
            framework.xp.zeros_like(sides)
            if x0 is None
            else framework.xp.array(vectors[1], precision, order="C")
        )
        reason, iterations, residual, scaled_residual = _operator_for(A, "A", sides).solve(
            None if M is None else _operator_for(M, "M", sides),
            _METHODS.index(method),
            operator.index(restart or 0),
            sides,
            x,
            (1e-4 if precision in ("float32", "complex64") else 1e-8) if rtol is None else rtol,
            min(max(10 * len(sides), 1000) if maxiter is None else operator.index(maxiter), 2**31 - 1),
        )
    solution = Solution(x, iterations, residual)
    if not reason:
        return solution
    error = NotConverged(
        f"{method} {_REASONS[reason]} after {iterations} iterations. "
        f"The residual is {residual:.2g}, and {scaled_residual:.2g} with equilibrated rows"
    )
    error.solution = solution
    raise error
