"""The custom operators: gradients, opcheck, torch.compile and torch.func."""

import subprocess
import sys

import differentiable
import numpy as np
import pytest
from support import assert_close, definite, random, regular

from shoal import LinAlgError, linalg
from shoal._shapes import OPERATIONS

torch = pytest.importorskip("torch")


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("name", differentiable.NAMES)
def test_gradients(on_torch, name, dtype):
    function, *inputs = differentiable.cases(dtype)[name]
    tensors = [on_torch.array(each).requires_grad_() for each in inputs]
    torch.manual_seed(0)
    # That check uses PyTorch's older vmap, which refuses the slices in QR's gradient.
    is_batched = name not in ("tall qr", "wide qr", "r")
    assert torch.autograd.gradcheck(function, tensors, fast_mode=True, check_batched_grad=is_batched)
    assert torch.autograd.gradgradcheck(function, tensors, fast_mode=True)


def arguments_of(name):
    a, b, line = definite((2, 3, 3)), random((2, 3, 2)), random((2, 4))
    blocks = random((4, 2, 2))
    return {
        "lu_solve": ([a, np.array([3, 2, 3], "int32"), b], [1]),
        "lstsq": ([b, b], [-1]),
        "condense": ([a, b], [2]),
        "qr": ([b], []),
        "svd": ([b], []),
        "as_pinv": ([b, np.linalg.pinv(b)], []),
        "solve_banded": ([a, b], [1]),
        "solve_tridiagonal": ([line, line + 5, line, line], [1, 0]),
        "solve_pentadiagonal": ([line, line, line + 7, line, line, line], [0, 1]),
        "solve_block_tridiagonal": ([blocks, blocks + 7 * np.eye(2), blocks, blocks[..., 0]], [0]),
    }.get(name, ([a, b][: len(OPERATIONS[name].inputs)], [0, 0]))


@pytest.mark.parametrize("name", OPERATIONS)
def test_opcheck(on_torch, name):
    arrays, options = arguments_of(name)
    linalg.det(on_torch.array(np.eye(1)))  # which registers the operators
    has_gradient = name not in (
        "lu_factor",
        "lu_solve",
        "lstsq",
        "polar",
        "condense",
        "solve_banded",
        "solve_block_tridiagonal",
    )
    tensors = [on_torch.array(each).requires_grad_(has_gradient) for each in arrays]
    results = torch.library.opcheck(
        getattr(torch.ops.shoal, name), (*tensors, list(map(float, options)), True)
    )
    assert set(results.values()) == {"SUCCESS"}


def loss(a, b):
    x, _ = linalg.solve_ex(a, b)
    factor, _ = linalg.cholesky_ex(a)
    return (
        x.sum()
        + factor.sum()
        + linalg.qr(a).Q.sum()
        + linalg.solve_tridiagonal_ex(-1.0, 4.0, -1.0, x, axis=1)[0].sum()
    )


def test_compiled_with_changing_sizes(on_torch):
    mode = {"mode": "reduce-overhead"} if on_torch.name.endswith("gpu") else {"backend": "aot_eager"}
    compiled = torch.compile(loss, fullgraph=True, **mode)
    for turn, batch in enumerate([2, 5, 5, 5, 5]):
        a, b = (
            on_torch.array(definite((batch, 3, 3), seed=turn)).requires_grad_(),
            on_torch.array(random((batch, 3, 2))),
        )
        found = compiled(a, b)
        assert_close(on_torch.get(found), on_torch.get(loss(a, b)))
        assert_close(
            on_torch.get(torch.autograd.grad(found, a)[0]),
            on_torch.get(torch.autograd.grad(loss(a, b), a)[0]),
        )


def test_the_first_call_may_be_a_compiled_one():
    program = (
        "import shoal, torch\n"
        "inv = torch.compile(shoal.linalg.inv, fullgraph=True, backend='aot_eager')\n"
        "print(inv(2 * torch.eye(1)).item())"
    )
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
        == "0.5\n"
    )


def test_a_compiled_call_names_its_failure(on_torch):
    with pytest.raises(LinAlgError, match="in block 1"):
        torch.compile(linalg.inv, fullgraph=True, backend="aot_eager")(on_torch.array([[[1.0]], [[0.0]]]))


def test_vmap(on_torch):
    a, b = regular((4, 3, 3)), random((2, 3, 4))
    found = torch.vmap(linalg.solve, (0, None))(on_torch.array(a), on_torch.array(b))
    assert_close(on_torch.get(found), np.linalg.solve(a[:, None], b))
    found = torch.vmap(linalg.solve, (0, 1))(on_torch.array(a), on_torch.array(b[0]))
    assert_close(on_torch.get(found), np.linalg.solve(a, b[0].T[..., None])[..., 0])


def test_equal_values_do_not_spoil_their_gradient(on_torch):
    a = on_torch.array(np.eye(3)).requires_grad_()
    for values in (linalg.eigh(a).eigenvalues, linalg.svd(a).S):
        assert_close(on_torch.get(torch.autograd.grad(values.sum(), a)[0]), np.eye(3))


def test_second_derivatives_at_equal_values_are_not_taken_for_zero(on_torch):
    for values in (lambda a: linalg.eigvalsh(a + a.T), linalg.svdvals):
        for target in (0, 1, 2):
            hessian = torch.autograd.functional.hessian(
                lambda a, f=values, t=target: ((f(a) - t) ** 2).sum(), on_torch.array(np.eye(2))
            )
            assert hessian[0, 1].isnan().any()


def test_torch_func_differentiates(on_torch):
    a = regular((4, 3, 3))
    gradient = torch.func.grad(lambda x: linalg.slogdet(x).logabsdet)
    assert_close(on_torch.get(torch.vmap(gradient)(on_torch.array(a))), np.linalg.inv(a).mT)
    found = torch.func.grad(lambda x: torch.vmap(linalg.slogdet)(x).logabsdet.sum())(on_torch.array(a))
    assert_close(on_torch.get(found), np.linalg.inv(a).mT)
    ours, theirs = (torch.func.jacrev(f)(on_torch.array(a[0])) for f in (linalg.inv, torch.linalg.inv))
    assert_close(on_torch.get(ours), on_torch.get(theirs))


def test_nested_forward_mode_is_refused(on_torch):
    one, jacfwd = on_torch.array([[1.0]]), torch.func.jacfwd
    with pytest.raises(NotImplementedError, match="reverse mode"):
        jacfwd(jacfwd(lambda x, y: linalg.inv(x) * y, 1), 0)(one, one)


def test_a_product_may_be_changed_in_place(on_torch):
    a = on_torch.array([[3.0]]).requires_grad_()
    linalg.matmul(a, a).add_(2).sum().backward()
    assert a.grad.item() == 6


def test_a_compiled_call_needs_no_gradient_until_one_is_asked_for(on_torch):
    a = on_torch.array(regular((3, 3))).requires_grad_()
    x = torch.compile(lambda a: linalg.lstsq(a, a).x, fullgraph=True, backend="aot_eager")(a)
    assert_close(on_torch.get(x), np.eye(3))
    with pytest.raises(NotImplementedError, match="no gradient"):
        x.sum().backward()


def test_a_missing_gradient_is_an_error(on_torch):
    a = on_torch.array(regular((3, 3))).requires_grad_()
    for result in (linalg.polar(a).U, linalg.svd(a[:, :2]).U):
        with pytest.raises(NotImplementedError, match="no gradient"):
            result.sum().backward()
    with torch.autograd.forward_ad.dual_level(), pytest.raises(NotImplementedError, match="reverse mode"):
        linalg.inv(torch.autograd.forward_ad.make_dual(a.detach(), a.detach()))


def test_autograd_hears_of_an_overwritten_tensor(on_torch):
    weight, a = on_torch.array(np.eye(2)).requires_grad_(), on_torch.array(2 * np.eye(2))
    total = (weight * a).sum()
    linalg.inv(a, overwrite=True)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        total.backward()
