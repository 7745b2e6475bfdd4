"""Lists of blocks of mixed sizes."""

import numpy as np
import pytest
from support import assert_close, definite, problems, random

from shoal import LinAlgError, linalg

SIZES = [3, 7, 3, 1, 7, 3]


def blocks():
    return [definite((n, n), seed=i) for i, n in enumerate(SIZES)]


def test_results_keep_the_order_of_the_list(on):
    given = blocks()
    sides = [random((n, 2) if i == 2 else (n,), seed=i) for i, n in enumerate(SIZES)]
    a, b = [on.array(each) for each in given], [on.array(each) for each in sides]
    values, factors = linalg.eigh(a).eigenvalues, linalg.lu_factor(a)
    for solutions in (
        linalg.solve(a, b),
        linalg.lstsq(a, b).x,
        linalg.lu_solve(factors, b),
        linalg.cho_solve(linalg.cholesky(a), b),
    ):
        for x, matrix, side in zip(solutions, given, sides, strict=True):
            assert_close(on.get(x), np.linalg.solve(matrix, side))
    for i, matrix in enumerate(given):
        assert_close(on.get(values[i]), np.linalg.eigvalsh(matrix))
        assert_close(on.get(linalg.det(a)[i]), np.linalg.det(matrix))


def test_lines_and_condensation():
    sides = [np.ones(n) for n in SIZES]
    x = linalg.solve_tridiagonal(
        [0 * b for b in sides], [len(b) * b for b in sides], [0 * b for b in sides], sides
    )
    assert [each.tolist() for each in x] == [[1 / n] * n for n in SIZES]
    given, inner = blocks(), [1, 2, 2, 0, 2, 1]
    found = linalg.condense(given, inner, sides)
    for i, k in enumerate(inner):
        for part, expected in zip(found, linalg.condense(given[i], k, sides[i]), strict=True):
            assert_close(part[i], expected)


def test_a_list_of_rows_is_one_matrix():
    inputs, _, expected = problems("float64", batch=())["inv"]
    assert_close(linalg.inv(list(inputs[0])), expected)


def test_the_first_failure_is_named_by_its_place():
    given = blocks()
    given[5][:], given[4][:] = 0, 0
    with pytest.raises(LinAlgError, match="in block 4$"):
        linalg.inv(given)
    assert [bool(info) for info in linalg.inv_ex(given)[1]] == [False] * 4 + [True] * 2


def test_bad_lists():
    with pytest.raises(ValueError, match="one of that length"):
        linalg.solve(blocks(), [np.ones(3)])
    with pytest.raises(ValueError, match="item 1 has the shapes"):
        linalg.inv([np.eye(2), np.ones((2, 2, 2))])
    with pytest.raises(LinAlgError, match="equally long.* in block 1"):
        linalg.inv([np.eye(2), np.ones((2, 3))])
