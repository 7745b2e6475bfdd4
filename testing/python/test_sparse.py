"""Block-Jacobi and the solvers, on the matrices of SciPy and CuPy."""

import signal
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from conftest import library_for
from support import PRECISIONS, assert_close, definite, random

from shoal import LinAlgError, sparse

POINTS, SIDE = 40, 3
N = POINTS * SIDE


@pytest.fixture(params=["numpy", "cupy-gpu"])
def on(request):
    library = library_for(request.param)
    name = "scipy.sparse" if request.param == "numpy" else "cupyx.scipy.sparse"
    matrices, solvers = pytest.importorskip(name), pytest.importorskip(f"{name}.linalg")
    return SimpleNamespace(array=library.array, get=library.get, matrix=matrices.csr_matrix, solvers=solvers)


def coupled_blocks(dtype="float64"):
    line = scipy.sparse.diags_array([-1.0, 2.5, -1.0], offsets=[-1, 0, 1], shape=(POINTS, POINTS))
    return scipy.sparse.kron(line, definite((SIDE, SIDE), dtype), "csr").astype(dtype)


def block_inverse(a, sizes):
    ends = np.cumsum(sizes)
    return scipy.linalg.block_diag(
        *[
            np.linalg.inv(a.toarray()[end - size : end, end - size : end])
            for size, end in zip(sizes, ends, strict=True)
        ]
    )


@pytest.mark.parametrize("dtype", PRECISIONS)
def test_block_jacobi_applies_the_inverses(on, dtype):
    a, x = coupled_blocks(dtype) + scipy.sparse.eye_array(N, k=1, dtype=dtype), random((N, 4), dtype)
    for blocks, sizes in [(SIDE, [SIDE] * POINTS), ([20, 1, N - 21], [20, 1, N - 21])]:
        m, inverse = sparse.BlockJacobi(on.matrix(a), blocks), block_inverse(a, sizes)
        assert m.block_count == len(sizes)
        assert_close(on.get(m @ on.array(x)), inverse @ x, dtype)
        assert_close(on.get(m.rmatvec(on.array(x)[:, 1])), inverse.conj().T @ x[:, 1])
        assert_close(on.get(m @ on.array(1j * x)), inverse @ (1j * x))


def test_it_serves_the_librarys_own_solvers(on):
    a, b = coupled_blocks(), random((N,))
    counts = []
    for m in (None, sparse.BlockJacobi(on.matrix(a))):
        steps = []
        x, info = on.solvers.cg(on.matrix(a), on.array(b), M=m, callback=steps.append)
        assert info == 0 and np.linalg.norm(a @ on.get(x) - b) < 1e-4 * np.linalg.norm(b)
        counts.append(len(steps))
    assert counts[1] < counts[0] / 2


@pytest.mark.parametrize("method", ["jacobi", "cg", "bicgstab", "gmres", "cgs", "fcg", "idr", "fgmres"])
def test_every_method(on, method):
    a, b = coupled_blocks("complex128"), random((N,))
    found = sparse.solve(on.matrix(a), on.array(b), method=method, M=sparse.BlockJacobi(on.matrix(a), SIDE))
    assert found.iterations > 1
    assert found.residual == pytest.approx(
        np.linalg.norm(a @ on.get(found.x) - b) / np.linalg.norm(b), abs=1e-14
    )
    assert found.residual <= 1e-8


def test_every_format_of_scipy():
    a, b = coupled_blocks(), random((N,))
    wide = scipy.sparse.csr_array((a.data, a.indices.astype("int64"), a.indptr.astype("int64")))
    a = a + scipy.sparse.eye_array(N, k=1)
    for given in [
        a.tocsc(),
        a.tocoo(),
        a.todia(),
        a.tolil(),
        a.tobsr((3, 3)),
        a.tobsr((2, 3)),
        wide,
        (10 * a).astype(int),
    ]:
        x = sparse.solve(given, b, M=sparse.BlockJacobi(given), rtol=1e-14).x
        assert_close(x, np.linalg.solve(given.toarray(), b))


def test_operators_are_called_back(on):
    a, b, guess = on.matrix(coupled_blocks()), on.array(random((N,))), on.array(np.ones(N))
    m = sparse.BlockJacobi(a, SIDE)
    direct = sparse.solve(a, b, method="cg", M=m, x0=guess)
    called = sparse.solve(
        on.solvers.aslinearoperator(a), b, method="cg", M=on.solvers.aslinearoperator(m), x0=guess
    )
    assert abs(called.iterations - direct.iterations) <= 1 and on.get(guess).tolist() == [1] * N
    np.testing.assert_allclose(on.get(called.x), on.get(direct.x), atol=1e-7)

    def refuse(x):
        raise KeyError("the caller's own")

    with pytest.raises(KeyError, match="own"):
        sparse.solve(a, b, M=SimpleNamespace(shape=(N, N), matvec=refuse))


def test_a_solve_that_fails_keeps_its_best_x(on):
    with pytest.raises(sparse.NotConverged, match="cg reached its limit of iterations after 3") as raised:
        sparse.solve(on.matrix(coupled_blocks()), on.array(random((N,))), method="cg", maxiter=3)
    assert 1e-8 < raised.value.solution.residual < 1


def test_a_signal_ends_a_solve():
    def interrupt(number, frame):
        raise KeyboardInterrupt

    shift = scipy.sparse.csr_array(np.roll(np.eye(N), 1, 0))
    earlier = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            sparse.solve(
                scipy.sparse.eye_array(N) + shift,
                random((N,)),
                method="jacobi",
                M=scipy.sparse.eye_array(N) * 1e-12,
                maxiter=10**9,
            )
    finally:
        signal.signal(signal.SIGALRM, earlier)


def test_a_singular_block(on):
    a = on.matrix(scipy.sparse.csr_array(scipy.linalg.block_diag(np.eye(2), np.ones((2, 2)) * 2)))
    with pytest.raises(LinAlgError, match="from row 2, in block 1"):
        sparse.BlockJacobi(a, 2)
    m = sparse.BlockJacobi(a, 2, on_singular="diagonal")
    assert m.singular_count == 1 and on.get(m @ on.array(np.ones(4))).tolist() == [1, 1, 0.5, 0.5]


def test_bad_arguments():
    a, b = coupled_blocks(), np.ones(N)
    beyond = scipy.sparse.csr_array((a.data, a.indices.astype("int64"), a.indptr.astype("int64")))
    beyond.indices[5] += 2**32
    for error, text, call in [
        (ValueError, "square", lambda: sparse.BlockJacobi(a[:5])),
        (TypeError, "sparse", lambda: sparse.BlockJacobi(np.eye(2))),
        (ValueError, "512", lambda: sparse.BlockJacobi(a, 513)),
        (ValueError, "add up", lambda: sparse.BlockJacobi(a, [2, 3])),
        (ValueError, "rows", lambda: sparse.BlockJacobi(a) @ b[1:]),
        (ValueError, "shape", lambda: sparse.solve(a, b[1:])),
        (ValueError, "M has the shape", lambda: sparse.solve(a, b, M=np.eye(2))),
        (ValueError, "method is 'qmr'", lambda: sparse.solve(a, b, method="qmr")),
        (ValueError, "tolerance", lambda: sparse.solve(a, b, rtol=-1)),
        (ValueError, r"column\[5\]", lambda: sparse.solve(beyond, b)),
    ]:
        with pytest.raises(error, match=text):
            call()
