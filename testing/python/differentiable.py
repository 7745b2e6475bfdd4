"""Functions with gradients, and their inputs. None depends on the arbitrary phase of a vector."""

import numpy as np
from support import adjoint, definite, random, regular

from shoal import linalg


def hermitian(a):
    return (a + adjoint(a)) / 2


def weighted(left, right):
    return linalg.matmul(left[..., :1], right[..., :1, :]) + 3 * linalg.matmul(
        left[..., 1:], right[..., 1:, :]
    )


def of_eigh(a):
    values, vectors = linalg.eigh(hermitian(a))
    return values, weighted(vectors, adjoint(vectors))


def of_svd(a):
    u, values, vh = linalg.svd(a, full_matrices=False)
    return values, weighted(u, vh), weighted(u, adjoint(u))


def cases(dtype):
    a, spd, b = regular((2, 3, 3), dtype), definite((2, 3, 3), dtype), random((3, 2), dtype)
    tall, wide = random((2, 4, 2), dtype), random((2, 2, 4), dtype)
    line, lines = random((5,), dtype), random((5, 2), dtype)
    return {
        "matmul": (linalg.matmul, a, b),
        "solve": (linalg.solve, a, b),
        "solve for a vector": (linalg.solve, a, b[:, 0].copy()),
        "inv": (linalg.inv, a),
        "det": (linalg.det, a),
        "slogdet": (lambda x: tuple(linalg.slogdet(x)), a),
        "cholesky": (lambda x: linalg.cholesky(hermitian(x)), spd),
        "upper cholesky": (lambda x: linalg.cholesky(hermitian(x), upper=True), spd),
        "cho_solve": (lambda x, y: linalg.cho_solve(linalg.cholesky(hermitian(x)), y), spd, b),
        "upper cho_solve": (
            lambda x, y: linalg.cho_solve(linalg.cholesky(hermitian(x), upper=True), y, upper=True),
            spd,
            b,
        ),
        "triangle": (lambda x, y: linalg.solve_triangular(x, y, upper=False), spd, b),
        "unit triangle": (lambda x, y: linalg.solve_triangular(x, y, upper=True, unit_diagonal=True), spd, b),
        "tall qr": (lambda x: tuple(linalg.qr(x)), tall),
        "wide qr": (lambda x: tuple(linalg.qr(x, mode="complete")), wide),
        "r": (lambda x: linalg.qr(x, mode="r"), tall),
        "eigh": (of_eigh, spd),
        "eigvalsh": (lambda x: linalg.eigvalsh(hermitian(x), UPLO="U"), spd),
        "square svd": (of_svd, a),
        "tall svd": (of_svd, tall),
        "wide svd": (of_svd, wide),
        "svdvals": (linalg.svdvals, wide),
        "pinv": (linalg.pinv, tall),
        "pinv with equal values": (linalg.pinv, np.linalg.qr(tall).Q.mT.copy()),
        "pinv without full rank": (lambda x, y: linalg.pinv(linalg.matmul(x, y), rtol=1e-10), tall, wide),
        "tridiagonal": (
            lambda *x: linalg.solve_tridiagonal(*x, axis=0),
            line,
            lines + 5,
            lines[::-1].copy(),
            lines,
        ),
        "ring": (
            lambda *x: linalg.solve_tridiagonal(*x, periodic=True),
            line,
            line + 5,
            line[::-1].copy(),
            lines.T.copy(),
        ),
        "pentadiagonal": (
            linalg.solve_pentadiagonal,
            line,
            np.roll(line, 1),
            line + 7,
            np.roll(line, 2),
            -line,
            line,
        ),
    }


NAMES = list(cases("float64"))
