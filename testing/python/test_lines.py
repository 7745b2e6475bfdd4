"""The line solvers against dense solves, along every axis."""

import numpy as np
import pytest
import scipy.linalg
from support import PRECISIONS, assert_close, dense_line, random

from shoal import LinAlgError, linalg

SHAPE = (4, 6, 5)
SOLVERS = {3: linalg.solve_tridiagonal, 5: linalg.solve_pentadiagonal}


def diagonals_of(count, shape, dtype="float64"):
    return [random(shape, dtype, i) + (i == count // 2) * 2 * count for i in range(count)]


def solved_densely(diagonals, b, axis, periodic):
    *lines, sides = (np.moveaxis(each, axis, -1) for each in np.broadcast_arrays(*diagonals, b))
    x = np.empty(sides.shape, b.dtype)
    for index in np.ndindex(sides.shape[:-1]):
        x[index] = np.linalg.solve(dense_line([each[index] for each in lines], periodic), sides[index])
    return np.moveaxis(x, -1, axis)


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("count", SOLVERS)
@pytest.mark.parametrize(("axis", "dtype"), list(zip([0, 1, -1, -3], PRECISIONS, strict=True)))
def test_lines_along_every_axis(on, count, axis, dtype, periodic):
    b, own = random(SHAPE, dtype, 9), diagonals_of(count, SHAPE, dtype)
    shared = diagonals_of(count, (SHAPE[axis],), dtype)
    spread = [np.moveaxis(each[None, None], -1, axis) for each in shared]
    partly = [each[:, :1] if i % 2 else each[:1] for i, each in enumerate(own)]
    numbers = [-1.0] * (count // 2) + [2.0 * count] + [0.5] * (count // 2)
    for given, meant in [
        (own, own),
        (shared, spread),
        (partly, partly),
        ([*shared[:-1], own[-1]], [*spread[:-1], own[-1]]),
    ]:
        found = SOLVERS[count](*map(on.array, given), on.array(b), axis=axis, periodic=periodic)
        assert_close(on.get(found), solved_densely(meant, b, axis, periodic), dtype)
    found = SOLVERS[count](*numbers, on.array(b), axis=axis, periodic=periodic)
    assert_close(on.get(found), solved_densely(numbers, b, axis, periodic), dtype)


def test_a_padded_grid_and_one_that_is_overwritten(mutable):
    diagonals, b = diagonals_of(3, SHAPE), random(SHAPE)
    padded = [
        mutable.array(np.pad(each, 1, constant_values=np.nan))[1:-1, 1:-1, 1:-1] for each in [*diagonals, b]
    ]
    assert_close(
        mutable.get(linalg.solve_tridiagonal(*padded, axis=1)), solved_densely(diagonals, b, 1, False)
    )
    x = mutable.array(b)
    assert linalg.solve_tridiagonal(*padded[:3], x, axis=0, overwrite=True) is x
    assert_close(mutable.get(x), solved_densely(diagonals, b, 0, False))


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (2, 1)])
def test_empty_and_single_lines(on, shape):
    for axis in (0, 1):
        x, info = linalg.solve_tridiagonal_ex(0.0, 2.0, 0.0, on.array(np.ones(shape)), axis=axis)
        assert_close(on.get(x), np.full(shape, 0.5))
        np.testing.assert_array_equal(on.get(info), np.zeros(shape[1 - axis], "int32"), strict=True)


def test_a_failed_line_is_named_by_the_other_axes(on):
    d = np.ones(SHAPE)
    d[2, 3, 4] = 0
    with pytest.raises(LinAlgError) as raised:
        linalg.solve_tridiagonal(0, on.array(d), 0, on.array(d), axis=1)
    assert raised.value.index == (2, 4)
    with pytest.raises(ValueError, match="a diagonal has [45] entries"):
        linalg.solve_tridiagonal(on.array(np.ones(4)), 4, 1, on.array(d))
    with pytest.raises(ValueError, match="axis is 3"):
        linalg.solve_tridiagonal(1, 4, 1, on.array(d), axis=3)


@pytest.mark.parametrize(("widths", "n"), [((0, 0), 3), ((2, 1), 7), ((1, 3), 20), ((4, 4), 2)])
def test_bands(on, widths, n):
    ab, b = random((3, sum(widths) + 1, n), "complex128"), random((3, n, 4), "complex128")
    ab[:, widths[1]] += 20
    for bands in (ab, ab[0]):
        expected = np.array(
            [
                scipy.linalg.solve_banded(widths, bands[i] if bands.ndim == 3 else bands, b[i])
                for i in range(3)
            ]
        )
        assert_close(on.get(linalg.solve_banded(widths, on.array(bands), on.array(b))), expected)
        lines = on.array(bands[..., None, :, :] if bands.ndim == 3 else bands)
        assert_close(on.get(linalg.solve_banded(widths, lines, on.array(b), axis=1)), expected)
    with pytest.raises(ValueError, match="does not suit"):
        linalg.solve_banded((widths[0] + 1, widths[1]), on.array(ab), on.array(b))


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("axis", [0, 1, None])
def test_lines_of_blocks(on, axis, periodic):
    b, place = random((5, 5, 3), "complex128"), 1 if axis is None else axis
    blocks = [random((5, 5, 3, 3), "complex128", i) + (i == 1) * 12 * np.eye(3) for i in range(3)]
    lines, sides = [each.swapaxes(place, 1) for each in blocks], b.swapaxes(place, 1)
    for given, row in [(blocks, lambda i: i), ([each[0] for each in lines], lambda i: 0)]:
        found = on.get(
            linalg.solve_block_tridiagonal(*map(on.array, given), on.array(b), axis=axis, periodic=periodic)
        )
        expected = [
            np.linalg.solve(dense_line([each[row(i)] for each in lines], periodic), sides[i].ravel())
            for i in range(5)
        ]
        assert_close(found.swapaxes(place, 1).reshape(5, -1), expected)


def test_sides_that_are_a_diagonal_too_are_not_overwritten(mutable):
    b = mutable.array([2.0, 3.0])
    x = linalg.solve_tridiagonal(0 * b, b, 0 * b, b, overwrite=True)
    assert (x.tolist(), b.tolist()) == ([1, 1], [2, 3])


def test_one_block_serves_every_point(on):
    side, middle, b = random((2, 2)), random((2, 2)) + 7 * np.eye(2), random((3, 4, 2))
    whole = np.kron(np.eye(4), middle) + np.kron(np.eye(4, k=1) + np.eye(4, k=-1), side)
    x = linalg.solve_block_tridiagonal(*map(on.array, (side, middle[None], side, b)))
    assert_close(on.get(x).reshape(3, 8) @ whole.T, b.reshape(3, 8))
