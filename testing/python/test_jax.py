"""JAX's transformations."""

import differentiable
import numpy as np
import pytest
from support import assert_close, problems, random, regular

from shoal import linalg

jax = pytest.importorskip("jax")


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("name", differentiable.NAMES)
def test_gradients(on_jax, name, dtype):
    from jax.test_util import check_grads

    function, *inputs = differentiable.cases(dtype)[name]
    check_grads(jax.jit(function), [on_jax.array(each) for each in inputs], 1, modes=["rev"], eps=1e-6)


def test_every_function_under_jit_and_vmap(on_jax):
    for name, (inputs, function, expected) in problems("complex128").items():
        print(name)
        assert_close(on_jax.get(jax.jit(jax.vmap(function, 1, 1))(*map(on_jax.array, inputs))), expected)


def test_vmap_over_one_operand(on_jax):
    a, b = regular((4, 3, 3)), random((2, 3, 4))
    found = jax.vmap(linalg.solve, (0, None))(on_jax.array(a), on_jax.array(b))
    assert_close(on_jax.get(found), np.linalg.solve(a[:, None], b))
    found = jax.vmap(lambda d: linalg.solve_tridiagonal(0.0, d, 0.0, on_jax.array(b), axis=1))(
        on_jax.array(a[:, 0])
    )
    assert_close(on_jax.get(found), b / a[:, None, 0, :, None])


def test_gradients_for_each_block_and_of_the_second_order(on_jax):
    a = regular((4, 3, 3))
    gradient = jax.grad(lambda x: linalg.slogdet(x).logabsdet)
    inverse = np.linalg.inv(a)
    assert_close(on_jax.get(jax.jit(jax.vmap(gradient))(on_jax.array(a))), inverse.mT)
    assert_close(
        on_jax.get(jax.grad(lambda x: gradient(x).trace())(on_jax.array(a[0]))), -(inverse[0] @ inverse[0]).T
    )


def test_equal_values_spoil_only_what_depends_on_their_vectors(on_jax):
    a = on_jax.array(np.eye(2))
    for values in (lambda x: linalg.eigh(x).eigenvalues, lambda x: linalg.svd(x).S):
        gradient = jax.grad(lambda x, f=values: (f(x) ** 2).sum())
        assert_close(on_jax.get(gradient(a)), 2 * np.eye(2))
        assert np.isnan(on_jax.get(jax.jacrev(gradient)(a))[0, 1]).any()


def test_a_traced_call_names_its_failure(on_jax):
    a = on_jax.array([[[1.0]], [[0.0]]])
    for call in (lambda: jax.jit(linalg.inv)(a), jax.jit(lambda: linalg.inv(a))):
        with pytest.raises(
            (jax.errors.JaxRuntimeError, ValueError), match="singular or not finite in block 1"
        ):
            call().block_until_ready()


def test_numpys_arrays_join_jaxs(on_jax):
    assert linalg.solve(2 * np.eye(2), on_jax.array([2.0, 4.0])).tolist() == [1, 2]
