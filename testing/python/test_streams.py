"""On a GPU: the caller's stream, allocator and graphs."""

import numpy as np
import pytest
from conftest import library_for
from support import assert_close, definite, random
from test_exchange import Foreign

import shoal
from shoal import linalg

LONG_WAIT = 200_000_000  # in the GPU's cycles


@pytest.fixture
def torch():
    library_for("torch-gpu")
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    library_for("cupy-gpu")
    return pytest.importorskip("cupy")


def test_pytorchs_current_stream(torch):
    a, b = torch.zeros(2, 2, device="cuda"), torch.full((2,), 2.0, device="cuda")
    linalg.solve_ex(a, b), a.diagonal().fill_(0), torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()) as _:
        torch.cuda._sleep(LONG_WAIT)
        a.diagonal().fill_(2)
        x, info = linalg.solve_ex(a, b)
        assert not torch.cuda.current_stream().query()
        assert (x.tolist(), info.item()) == ([1, 1], 0)


def test_cupys_current_stream(cupy):
    wait = cupy.RawKernel(
        'extern "C" __global__ void wait(long long n) { n += clock64(); while (clock64() < n); }', "wait"
    )
    a, twice, b = cupy.zeros((2, 2)), 2 * cupy.eye(2), cupy.full(2, 2.0)
    linalg.solve_ex(a, b), cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        wait((1,), (1,), (np.int64(LONG_WAIT),))
        a[...] = twice
        x, info = linalg.solve_ex(a, b)
        assert not stream.done
        assert (x.tolist(), info.item()) == ([1, 1], 0)


def test_the_producers_stream(torch, cupy):
    a, b = torch.zeros(2, 2, device="cuda"), cupy.full(2, 2, "float32")
    a.diagonal().fill_(0), linalg.solve_ex(Foreign(a), b), torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(LONG_WAIT)
        a.diagonal().fill_(2)
        assert linalg.solve(Foreign(a), b).tolist() == [1, 1]


def test_streams_may_come_and_go(cupy):
    a = definite((3, 200, 200))
    given = cupy.asarray(a)
    for _ in range(20):
        with cupy.cuda.Stream(non_blocking=True):
            assert_close(cupy.asnumpy(linalg.inv(given)), np.linalg.inv(a))
    before = cupy.cuda.runtime.memGetInfo()[0]
    shoal.release_memory()
    assert cupy.cuda.runtime.memGetInfo()[0] > before
    assert_close(cupy.asnumpy(linalg.inv(given)), np.linalg.inv(a))


def test_results_come_from_the_callers_allocator(torch, cupy):
    for a, used in [
        (torch.eye(64, device="cuda"), torch.cuda.memory_allocated),
        (cupy.eye(64, dtype="float32"), cupy.get_default_memory_pool().used_bytes),
    ]:
        before = used()
        x = linalg.solve(a, a)
        assert used() - before == x.nbytes
        del x


@pytest.mark.parametrize("n", [3, 40, 200])
def test_a_graph_replays_with_new_data(torch, n):
    a, b = (
        torch.zeros(5, n, n, dtype=torch.float64, device="cuda"),
        torch.tensor(random((5, n, 1)), device="cuda"),
    )
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        x, factor, values = linalg.solve_ex(a, b)[0], linalg.cholesky_ex(a)[0], linalg.eigvalsh_ex(a)[0]
        with pytest.raises(RuntimeError, match="captur"):
            linalg.inv(a)
    for seed in range(2):
        given = definite((5, n, n), seed=seed)
        a.copy_(torch.tensor(given))
        graph.replay()
        assert_close(x.numpy(force=True), np.linalg.solve(given, b.numpy(force=True)))
        assert_close(factor.numpy(force=True), np.linalg.cholesky(given))
        assert_close(values.numpy(force=True), np.linalg.eigvalsh(given))


def test_a_preconditioner_may_be_collected_during_a_capture(cupy):
    m = shoal.sparse.BlockJacobi(pytest.importorskip("cupyx.scipy.sparse").eye(4, format="csr"), 2)
    a = cupy.full((1, 1), 2.0)
    with cupy.cuda.Stream() as stream:
        linalg.inv(a)
        stream.begin_capture(cupy.cuda.runtime.streamCaptureModeGlobal)
        del m
        inverse, _ = linalg.inv_ex(a)
        graph = stream.end_capture()
        a.fill(4)
        graph.launch()
        assert inverse.item() == 0.25
    shoal.release_memory()


def test_devices_do_not_mix(torch):
    with pytest.raises(ValueError, match="different devices"):
        linalg.solve(torch.eye(2), torch.eye(2, device="cuda"))
