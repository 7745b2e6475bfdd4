"""How arrays reach Shoal: odd views, other libraries' DLPack, and threads."""

import ctypes
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import library_for
from support import assert_close, regular

from shoal import linalg


class Foreign:
    """An array of a library that Shoal does not know."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class WithByteOffset(Foreign):
    """Its capsule has the start of the whole buffer, and the rest as DLPack's byte_offset."""

    OFFSET = 32

    def __dlpack__(self, **keywords):
        capsule = self.array.__dlpack__()
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        tensor = (ctypes.c_uint64 * 6).from_address(pointer_of(capsule, b"dltensor"))
        tensor[0] -= self.OFFSET
        tensor[5] += self.OFFSET
        return capsule


def test_negative_strides():
    a = np.array([[4.0, 3], [1, 2]])[::-1, ::-1]
    assert linalg.solve(a, np.array([4.0, 11])).tolist() == [1, 2]


@pytest.mark.parametrize("name", ["numpy", "cupy-gpu"])
def test_a_byte_offset(name):
    on = library_for(name)
    found = linalg.matmul(WithByteOffset(on.array(np.arange(8.0))[4:].reshape(2, 2)), on.array(np.eye(2)))
    assert on.get(found).tolist() == [[4, 5], [6, 7]]


def test_results_go_back_to_a_library_with_a_namespace():
    class WithNamespace(Foreign):
        def __array_namespace__(self):
            return self

        def from_dlpack(self, array):
            return WithNamespace(np.from_dlpack(array))

    sign, size = linalg.slogdet(WithNamespace(-np.eye(3)))
    assert (sign.array, size.array) == (-1, 0)


def test_arrays_that_dlpack_cannot_describe():
    a = regular((3, 3))
    records = np.zeros((3, 3), [("tag", "i1"), ("value", "f8")])
    records["value"] = a
    shifted = np.frombuffer(b"\0" + a.tobytes(), offset=1).reshape(3, 3)
    for given in (records["value"], shifted, a.astype(">f8"), a.tolist()):
        assert_close(linalg.inv(given), np.linalg.inv(a))
    with pytest.raises(TypeError, match="mask"):
        linalg.inv(np.ma.masked_less(a, 0))
    with pytest.raises(ValueError, match="at most 32"):
        linalg.inv(np.ones((1,) * 33))


def test_many_axes_that_cannot_be_joined(mutable):
    a = regular((2,) * 11)
    turned = mutable.array(a)
    for axis in range(4):
        turned, a = turned.swapaxes(axis, 8 - axis), a.swapaxes(axis, 8 - axis)
    assert_close(mutable.get(linalg.inv(turned)), np.linalg.inv(a))


def test_libraries_do_not_mix(on_torch):
    with pytest.raises(TypeError, match="mix arrays of NumPy and PyTorch"):
        linalg.solve(np.eye(2), on_torch.array(np.eye(2)))


def test_a_conjugation_that_pytorch_has_put_off(on_torch):
    a = regular((2, 3, 3), "complex128")
    assert_close(on_torch.get(linalg.inv(on_torch.array(a).conj())), np.linalg.inv(a.conj()))
    assert_close(on_torch.get(linalg.inv(on_torch.array(1j * a.real).conj().imag)), np.linalg.inv(-a.real))


def test_threads_call_at_once(mutable):
    def work(seed):
        a = regular((50, 40 + seed, 40 + seed), seed=seed)
        for _ in range(5):
            assert_close(
                mutable.get(linalg.solve(mutable.array(a), mutable.array(a[..., :2]))),
                np.broadcast_to(np.eye(40 + seed, 2), a[..., :2].shape),
            )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
