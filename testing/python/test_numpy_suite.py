"""NumPy's own tests of `linalg`, from its wheel, with Shoal's functions in the place of NumPy's."""

import inspect
from functools import wraps

import numpy as np
import pytest

from shoal import linalg
from shoal._lists import map_results

numpy_tests = pytest.importorskip("numpy.linalg.tests.test_linalg")

# The other tests there are of functions that Shoal does not have, such as eig and norm.
INCLUDED = [
    "TestSolve", "TestInv", "TestSVD", "TestSVDHermitian", "TestPinv", "TestPinvHermitian", "TestDet",
    "TestLstsq", "TestEigvalshCases", "TestEigvalsh", "TestEighCases", "TestEigh", "TestMatrixRank", "TestQR",
    "TestCholesky", "test_pinv_rtol_arg", "test_pinv_rtol_none_non_inexact", "test_pinv_empty_dtype",
    "test_reduced_rank", "test_empty_matrix_rank", "test_byteorder_check", "test_generalized_raise_multiloop",
    "test_unsupported_commontype", "test_matmul",
]  # fmt: skip

EXCLUDED = {
    "test_mode_raw": "qr's mode 'raw' is not in the array API",
    "test_qr_empty": "it ends with qr's mode 'raw'; test_empty_arrays has the rest",
    "test_pinv_rtol_arg": "rcond is not in the array API",
    "test_matrix_rank": "it passes vectors, a scalar and tol, which the array API does not allow",
    "test_symmetric_rank": "tol is not in the array API",
    "test_rcond": "it expects the rank 4 of a matrix of rank 3, from LAPACK's rounding errors",
}

# NumPy computes in double whatever it is given, and these expect that of single precision, to within about
# 2 ε of the entries. Shoal's functions do as NumPy does for them.
IN_DOUBLE = [
    "TestDet::test_generalized_sq_cases",
    "TestLstsq::test_sq_cases",
    "TestQR::test_mode_all_but_economic",
]

globals().update({name: getattr(numpy_tests, name) for name in INCLUDED if hasattr(numpy_tests, name)})


# These four give NumPy's older arguments and results, in terms of Shoal's.
def svd(a, full_matrices=True, compute_uv=True, hermitian=False):
    return linalg.svd(a, full_matrices=full_matrices) if compute_uv else linalg.svdvals(a)


def pinv(a, hermitian=False, **keywords):
    return linalg.pinv(a, **keywords)


def lstsq(a, b, rcond=None):
    x, rank = linalg.lstsq(
        a, b, rtol=None if rcond is None else np.finfo(float).eps / 2 if rcond < 0 else rcond
    )
    (m, n), errors = np.shape(a), abs(linalg.matmul(a, x) - b) ** 2
    return x, np.atleast_1d(errors.sum(0)) if m > n == rank else errors.ravel()[:0], rank, linalg.svdvals(a)


def by_keyword(function):
    """For the options that NumPy also takes by position."""
    names = list(inspect.signature(function).parameters)[1:]
    return wraps(function)(
        lambda a, *options, **keywords: function(a, **dict(zip(names, options, strict=False)), **keywords)
    )


SAME = ["matmul", "solve", "inv", "det", "slogdet", "cholesky", "svdvals", "matrix_rank"]
FUNCTIONS = {name: getattr(linalg, name) for name in SAME} | {"svd": svd, "pinv": pinv, "lstsq": lstsq}
FUNCTIONS |= {name: by_keyword(getattr(linalg, name)) for name in ("qr", "eigh", "eigvalsh")}


def in_double(function):
    def rounded(result):
        return result.astype(
            {"float64": "float32", "complex128": "complex64"}.get(result.dtype.name, result.dtype)
        )

    def call(*arguments, **keywords):
        if np.asarray(arguments[0]).dtype not in ("float32", "complex64"):
            return function(*arguments, **keywords)
        widened = [each * np.float64(1) if isinstance(each, np.ndarray) else each for each in arguments]
        return map_results(rounded, function(*widened, **keywords))

    return call


@pytest.fixture(autouse=True)
def with_shoal(request, monkeypatch):
    if request.node.originalname in EXCLUDED:
        pytest.skip(EXCLUDED[request.node.originalname])
    for name, function in FUNCTIONS.items():
        monkeypatch.setattr(
            np.linalg,
            name,
            in_double(function) if request.node.nodeid.endswith(tuple(IN_DOUBLE)) else function,
        )
    monkeypatch.setattr(numpy_tests, "matrix_rank", linalg.matrix_rank)


def test_shoal_is_what_they_call():
    assert numpy_tests.linalg.inv is linalg.inv
