"""Seeded matrices, and a call of every function with the answer that it must give."""

import numpy as np
import scipy.linalg

from shoal import linalg

PRECISIONS = ["float32", "float64", "complex64", "complex128"]


def random(shape, dtype="float64", seed=0):
    generator = np.random.default_rng([seed, *shape])
    values = generator.uniform(-1, 1, shape)
    return np.asarray(values + 1j * generator.uniform(-1, 1, shape) if "complex" in dtype else values, dtype)


def adjoint(a):
    return a.swapaxes(-1, -2).conj()


def regular(shape, dtype="float64", seed=0):
    """Well conditioned, but in need of pivoting."""
    return random(shape, dtype, seed) + shape[-1] * np.roll(np.eye(shape[-1], dtype=dtype), 1, 0) * 2


def definite(shape, dtype="float64", seed=0):
    a = random(shape, dtype, seed)
    return a @ adjoint(a) + shape[-1] * np.eye(shape[-1], dtype=dtype)


def assert_close(found, expected, dtype=None):
    """To 200 roundings of the largest entry, for problems whose condition numbers are below 10."""
    expected = np.asarray(expected)
    assert found.shape == expected.shape
    assert dtype is None or found.dtype == dtype
    scale = np.abs(expected).max(initial=0) or 1
    assert np.abs(found - expected).max(initial=0) <= 200 * np.finfo(found.dtype).eps * scale


def dense_line(diagonals, periodic):
    """The matrix of one line, from its diagonals of numbers or of blocks."""
    blocks = [each.reshape(len(each), 1, 1) if each.ndim == 1 else each for each in diagonals]
    n, side = blocks[0].shape[:2]
    a = np.zeros((n, side, n, side), blocks[0].dtype)
    for offset, each in enumerate(blocks, -(len(blocks) // 2)):
        for row in range(n):
            if periodic or 0 <= row + offset < n:
                a[row, :, (row + offset) % n] += each[row]
    return a.reshape(n * side, n * side)


def problems(dtype, n=5, batch=(2, 3)):
    """By name: the inputs, a function of them that gives one array, and the right one."""
    a, spd = regular((*batch, n, n), dtype), definite((*batch, n, n), dtype)
    b, tall = random((*batch, n, 2), dtype, 1), regular((*batch, n + 2, n + 2), dtype)[..., :n]
    wide, factor = adjoint(tall).copy(), np.linalg.cholesky(spd)
    garbage = np.triu(np.full((n, n), np.nan, dtype), 1)
    lower, upper = np.tril(spd) + garbage, np.triu(spd) + garbage.T
    solved = np.linalg.solve

    def from_qr(x, mode):
        return linalg.matmul(*linalg.qr(x, mode=mode))

    def from_eigh(x, triangle):
        values, vectors = linalg.eigh(x, UPLO=triangle)
        return linalg.matmul(vectors * values[..., None, :], adjoint(vectors))

    def from_svd(x, full):
        u, values, vh = linalg.svd(x, full_matrices=full)
        return linalg.matmul(u[..., :n] * values[..., None, :], vh[..., :n, :])

    def polar_factor(x):
        return np.reshape(
            [scipy.linalg.polar(each)[1] for each in x.reshape(-1, *x.shape[-2:])], (*batch, x.shape[-1], -1)
        )

    schur = spd[..., 2:, 2:] - spd[..., 2:, :2] @ solved(spd[..., :2, :2], spd[..., :2, 2:])
    return {
        "matmul": ((wide, tall[..., :3]), linalg.matmul, wide @ tall[..., :3]),
        "inv": ((a,), linalg.inv, np.linalg.inv(a)),
        "det": ((a / n / 2,), linalg.det, np.linalg.det(a / n / 2)),
        "sign": ((a,), lambda x: linalg.slogdet(x).sign, np.linalg.slogdet(a).sign),
        "logabsdet": ((a,), lambda x: linalg.slogdet(x).logabsdet, np.linalg.slogdet(a).logabsdet),
        "solve": ((a, b), linalg.solve, solved(a, b)),
        "cholesky": ((lower,), linalg.cholesky, factor),
        "upper cholesky": ((upper,), lambda x: linalg.cholesky(x, upper=True), adjoint(factor)),
        "cho_solve": ((factor + garbage, b), linalg.cho_solve, solved(spd, b)),
        "upper cho_solve": (
            (adjoint(factor + garbage), b),
            lambda c, y: linalg.cho_solve(c, y, upper=True),
            solved(spd, b),
        ),
        "lu_solve": ((a, b), lambda x, y: linalg.lu_solve(linalg.lu_factor(x), y), solved(a, b)),
        "adjoint lu_solve": (
            (a, b),
            lambda x, y: linalg.lu_solve(linalg.lu_factor(x), y, trans=2),
            solved(adjoint(a), b),
        ),
        "triangle": (
            (upper, b),
            lambda x, y: linalg.solve_triangular(x, y, upper=True),
            solved(np.triu(spd), b),
        ),
        "unit triangle": (
            (lower / n / 4, b),
            lambda x, y: linalg.solve_triangular(x, y, upper=False, unit_diagonal=True),
            solved(np.tril(spd, -1) / n / 4 + np.eye(n, dtype=dtype), b),
        ),
        "tall qr": ((tall,), lambda x: from_qr(x, "reduced"), tall),
        "wide qr": ((wide,), lambda x: from_qr(x, "reduced"), wide),
        "complete qr": ((tall,), lambda x: from_qr(x, "complete"), tall),
        "r": ((tall,), lambda x: abs(linalg.qr(x, mode="r")), abs(np.linalg.qr(tall, mode="r"))),
        "eigh": ((lower,), lambda x: from_eigh(x, "L"), spd),
        "upper eigh": ((upper,), lambda x: from_eigh(x, "U"), spd),
        "eigvalsh": ((lower,), linalg.eigvalsh, np.linalg.eigvalsh(spd)),
        "tall svd": ((tall,), lambda x: from_svd(x, False), tall),
        "full svd": ((wide,), lambda x: from_svd(x, True), wide),
        "svdvals": ((wide,), linalg.svdvals, np.linalg.svdvals(wide)),
        "pinv": ((tall,), linalg.pinv, np.linalg.pinv(tall)),
        "tall polar": ((tall,), lambda x: linalg.polar(x).P, polar_factor(tall)),
        "wide polar": ((wide,), lambda x: linalg.polar(x).P, polar_factor(wide)),
        "tall lstsq": ((tall, tall @ b), lambda x, y: linalg.lstsq(x, y).x, b),
        "wide lstsq": ((wide, b), lambda x, y: linalg.lstsq(x, y).x, np.linalg.pinv(wide) @ b),
        "condense": ((spd,), lambda x: linalg.condense(x, 2).schur, schur),
    }


NAMES = list(problems("float64"))
