"""The dense functions against NumPy and SciPy, with every array library."""

import pickle

import numpy as np
import pytest
from support import NAMES, PRECISIONS, adjoint, assert_close, definite, problems, random, regular

from shoal import LinAlgError, linalg


@pytest.mark.parametrize("dtype", PRECISIONS)
def test_every_function(on, dtype):
    for name, (inputs, function, expected) in problems(dtype).items():
        arrays = [on.array(each) for each in inputs]
        found = function(*arrays)
        print(name)
        assert type(found) is type(arrays[0]) and found.device == arrays[0].device
        assert_close(on.get(found), expected, expected.dtype)
        for array, given in zip(arrays, inputs, strict=True):
            np.testing.assert_array_equal(on.get(array), given)


# Each gives a view with the same values.
LAYOUTS = {
    "by columns": lambda on, a: on.array(a.swapaxes(-1, -2).copy()).swapaxes(-1, -2),
    "batch fastest": lambda on, a: on.array(a.swapaxes(0, -1).copy()).swapaxes(0, -1),
    "batch axes swapped": lambda on, a: on.array(a.swapaxes(0, 1).copy()).swapaxes(0, 1),
    "every other": lambda on, a: on.array(a.repeat(2, -1).repeat(2, 0))[::2, ..., ::2],
    "padded": lambda on, a: on.array(np.pad(a, [(0, 0), (0, 0), (1, 0), (1, 2)], constant_values=np.nan))[
        ..., 1:, 1:-2
    ],
    "reversed": lambda on, a: on.array(a[::-1, ::-1, ::-1, ::-1].copy())[::-1, ::-1, ::-1, ::-1],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("dtype", "n"), [("float64", 3), ("complex64", 19), ("float32", 40)])
def test_every_layout(mutable, layout, dtype, n):
    if layout == "reversed" and mutable.name.startswith("torch"):
        pytest.skip("PyTorch has no negative steps")
    for name, (inputs, function, expected) in problems(dtype, n).items():
        print(name)
        assert_close(mutable.get(function(*[LAYOUTS[layout](mutable, each) for each in inputs])), expected)


@pytest.mark.parametrize("name", NAMES)
def test_one_block_repeated_by_a_step_of_zero(name):
    inputs, function, expected = problems("complex128", 18, (1,))[name]
    found = function(*[np.broadcast_to(each, (4, *each.shape[1:])) for each in inputs])
    assert_close(found, np.broadcast_to(expected, (4, *expected.shape[1:])))


@pytest.mark.parametrize("n", [3, 20])
@pytest.mark.parametrize(
    ("left", "right"), [((), (4,)), ((), (3, 9)), ((4,), ()), ((3, 1), (4,)), ((1,), (2, 1, 3)), ((0,), (1,))]
)
def test_batches_broadcast(on, n, left, right):
    a, b = regular((*left, n, n)), random((*right, n, 2))
    x, y = on.array(a), on.array(b)
    assert_close(on.get(linalg.matmul(x, y)), a @ b)
    for found in (linalg.solve(x, y), linalg.lstsq(x, y).x, linalg.lu_solve(linalg.lu_factor(x), y)):
        assert_close(on.get(found), np.linalg.solve(a, b))
    assert (on.get(linalg.lstsq(x, y).rank) == np.full(np.broadcast_shapes(left, right), n)).all()


def test_one_axis_is_a_vector(on):
    a, b = regular((3, 3, 3)), random((3,))
    x, y = on.array(a), on.array(b)
    assert_close(on.get(linalg.solve(x, y)), np.linalg.solve(a, b))
    for first, second in [(a, b), (b, a), (b, b)]:
        assert_close(on.get(linalg.matmul(on.array(first), on.array(second))), first @ second)


@pytest.mark.parametrize("shape", [(0, 3, 3), (2, 0, 0), (2, 3, 0), (2, 0, 3)])
def test_empty_arrays(on, shape):
    a = np.zeros(shape)
    names = ["qr", "svd", "svdvals", "pinv"] + ["inv", "det", "slogdet", "cholesky", "eigh"] * (
        shape[1] == shape[2]
    )
    for name in names:
        found, expected = getattr(linalg, name)(on.array(a)), getattr(np.linalg, name)(a)
        for one, other in (
            zip(found, expected, strict=True) if isinstance(expected, tuple) else [(found, expected)]
        ):
            np.testing.assert_array_equal(on.get(one), other, strict=True)
    np.testing.assert_array_equal(on.get(linalg.matmul(on.array(a), on.array(adjoint(a)))), a @ adjoint(a))
    np.testing.assert_array_equal(on.get(linalg.matrix_rank(on.array(a))), np.zeros(shape[0]))
    np.testing.assert_array_equal(
        on.get(linalg.lstsq(on.array(a), on.array(np.ones((*shape[:2], 1)))).x),
        np.zeros((shape[0], shape[2], 1)),
    )


def test_a_complete_basis_is_orthonormal(on):
    u, _, vh = map(on.get, linalg.svd(on.array(random((2, 6, 2), "complex128"))))
    assert_close(adjoint(u) @ u, np.broadcast_to(np.eye(6), (2, 6, 6)))
    assert vh.shape == (2, 2, 2)


def test_rank_and_its_tolerance(on):
    a = on.array([np.diag([1, 1e-3, 0]), np.diag([1, 1e-3, 1e-6])])
    assert on.get(linalg.matrix_rank(a)).tolist() == [2, 3]
    assert on.get(linalg.matrix_rank(a, rtol=on.array([1e-2, 1e-4]))).tolist() == [1, 2]
    assert on.get(linalg.lstsq(a, on.array(np.ones(3)), rtol=1e-4).rank).tolist() == [2, 2]
    assert_close(on.get(linalg.pinv(a, rtol=1e-4)), [np.diag([1, 1e3, 0])] * 2)


@pytest.mark.parametrize("k", [0, 3, 7])
def test_condensation_solves_the_whole_system(on, k):
    a, b = definite((4, 7, 7), "complex128") + random((4, 7, 7), "complex128"), random((7, 2), "complex128")
    parts = [on.get(each) for each in linalg.condense(on.array(a), k, on.array(b))]
    outer = np.linalg.solve(parts[0], parts[1])
    assert_close(np.concatenate([parts[3] - parts[2] @ outer, outer], -2), np.linalg.solve(a, b))


def test_a_penalty_row_costs_no_digits(on):
    a = on.array([[1, -1.5], [-1.5, 1e30]])
    assert_close(on.get(linalg.solve(a, on.array([-0.5, 1e30]))), [1, 1])
    assert_close(on.get(linalg.inv(a)) @ [-0.5, 1e30], [1, 1])


FAILURES = [
    ("inv", 0), ("cholesky", -1), ("lu_factor", 0), ("solve", 0), ("eigh", np.nan),
    ("eigvalsh", np.nan), ("svd", np.inf), ("svdvals", np.nan), ("pinv", np.nan), ("matrix_rank", np.nan),
    ("polar", np.nan), ("lstsq", np.nan), ("condense", 0),
]  # fmt: skip


@pytest.mark.parametrize(("name", "spoiler"), FAILURES)
def test_a_failed_block_is_named(on, name, spoiler):
    a = definite((3, 4, 2, 2))
    a[1, 2] = a[2, 0] = spoiler
    arguments = [
        on.array(a),
        *{"solve": [on.array(np.ones(2))], "lstsq": [on.array(np.ones(2))], "condense": [1]}.get(name, []),
    ]
    with pytest.raises(np.linalg.LinAlgError, match="in block 1, 2$") as raised:
        getattr(linalg, name)(*arguments)
    assert pickle.loads(pickle.dumps(raised.value)).index == (1, 2)
    info = on.get(getattr(linalg, f"{name}_ex")(*arguments)[1])
    assert np.argwhere(info < 0 if name == "lstsq" else info).tolist() == [[1, 2], [2, 0]]


def test_a_shared_singular_matrix_fails_every_block(on):
    assert on.get(linalg.solve_ex(on.array(np.ones((20, 20))), on.array(np.ones((3, 20, 1))))[1]).all()


def test_singular_to_rounding_fails(on):
    with pytest.raises(LinAlgError, match="singular"):
        linalg.inv(on.array([[1, 2, 3], [4, 5, 6], [7, 8, 9.0]]))


def test_bad_arguments(on):
    square, oblong = on.array(np.eye(3)), on.array(np.ones((2, 3)))
    for error, text, call in [
        (LinAlgError, "equally long", lambda: linalg.inv(oblong)),
        (LinAlgError, "at least 2 axes", lambda: linalg.qr(oblong[0])),
        (
            ValueError,
            r"2 stands for 3 in \(3, 3\) and \(2, 3\)",
            lambda: linalg.solve(square, oblong),
        ),
        (
            ValueError,
            "broadcast",
            lambda: linalg.matmul(on.array(np.ones((2, 3, 3))), on.array(np.ones((4, 3, 3)))),
        ),
        (TypeError, "float16 is unsupported", lambda: linalg.det(on.array(np.eye(2, dtype="float16")))),
        (TypeError, "pivots must be integers", lambda: linalg.lu_solve((square, square[0]), square)),
        (ValueError, "mode is 'raw'", lambda: linalg.qr(square, mode="raw")),
        (ValueError, "k is 4", lambda: linalg.condense(square, 4)),
        (ValueError, "rtol is nan", lambda: linalg.pinv(square, rtol=np.nan)),
    ]:
        with pytest.raises(error, match=text):
            call()


def test_pivots_that_count_from_zero_are_caught():
    lu, pivots = linalg.lu_factor(np.array([[1, 2, 3], [4, 5, 6], [7, 8, 10]]))
    with pytest.raises(ValueError, match="pivots count from 1"):
        linalg.lu_solve((lu, pivots - 1), np.ones(3))


def test_precisions_join(on):
    a, b = regular((3, 3), "complex64"), random((3, 2))
    assert_close(on.get(linalg.solve(on.array(a), on.array(b))), np.linalg.solve(a, b), "complex128")
    assert on.get(linalg.inv(on.array([[2, 0], [0, 4]]))).tolist() == [[0.5, 0], [0, 0.25]]
    assert on.get(linalg.solve(on.array(np.eye(2)), [0.1, 0.2])).tolist() == [0.1, 0.2]


def test_overwriting_takes_the_input_where_its_layout_allows(mutable):
    a, b = definite((4, 3, 3)), random((4, 3, 1))
    for function, given, expected in [
        (linalg.inv, a, np.linalg.inv(a)),
        (linalg.cholesky, a, np.linalg.cholesky(a)),
        (
            lambda y, overwrite: linalg.solve(mutable.array(a), y, overwrite=overwrite),
            b,
            np.linalg.solve(a, b),
        ),
    ]:
        array = mutable.array(given)
        assert function(array, overwrite=True) is array
        assert_close(mutable.get(array), expected)
        assert_close(mutable.get(function(LAYOUTS["every other"](mutable, given), overwrite=True)), expected)


def test_a_read_only_array_is_never_overwritten():
    a = np.eye(2) * 2
    a.flags.writeable = False
    assert linalg.inv(a, overwrite=True)[0, 0] == 0.5 and a[0, 0] == 2
