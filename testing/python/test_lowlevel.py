"""The generated bindings of the C routines."""

import ast
from pathlib import Path

import numpy as np
import pytest
from conftest import library_for
from support import assert_close, random

from shoal import lowlevel


def test_the_stub_names_what_is_bound():
    statements = ast.parse(Path(lowlevel.__file__).with_suffix(".pyi").read_text()).body
    names = {
        each.name if hasattr(each, "name") else each.target.id
        for each in statements
        if not isinstance(each, ast.ImportFrom)
    }
    assert {name for name in names if name[0] != "_"} == {name for name in vars(lowlevel) if name[0] != "_"}


@pytest.mark.parametrize("name", ["numpy", "cupy-gpu"])
def test_steps_from_the_batch_index_fastest_to_row_major(name):
    on = library_for(name)
    queue = lowlevel.Queue.host(2) if name == "numpy" else lowlevel.Queue.cuda()
    given = random((5, 3, 3), "float64")
    a, inverse = on.array(np.ascontiguousarray(given.transpose(2, 1, 0))), on.array(np.zeros_like(given))
    lowlevel.dgeinv_stepped(queue, 3, a, 5, 15, 1, inverse, 3, 1, 9, None, 5)
    assert_close(on.get(inverse), np.linalg.inv(given))


@pytest.mark.parametrize("name", ["numpy", "cupy-gpu"])
def test_three_forms(name):
    on = library_for(name)
    queue = lowlevel.Queue.host(2) if name == "numpy" else lowlevel.Queue.cuda()
    given = random((2, 3, 3), "complex64")
    a, c, plain = on.array(given), on.array(np.zeros_like(given)), lowlevel.NO_TRANS
    lowlevel.cgemm_strided(queue, plain, plain, 3, 3, 3, 2j, a, 3, 9, a, 3, 9, 0, c, 3, stridec=9, batch=2)
    assert_close(on.get(c), 2j * given @ given)

    values, info = on.array([2.0, 4, 0, 0, 8]), on.array(np.ones(2, "int32"))
    start = values.ctypes.data if name == "numpy" else values.data.ptr
    pointers = on.array([start, start + 8])
    lowlevel.dgeinv_vbatched(
        queue, on.array(np.array([1, 2], "int32")), 2, pointers, None, pointers, None, info, 2
    )
    queue.sync()
    assert (on.get(values).tolist(), on.get(info).tolist()) == ([0.5, 0.25, 0, 0, 0.125], [0, 0])

    steps, x = np.array([1]), on.array(np.ones(5))
    zeros = on.array(np.zeros(5))
    lowlevel.dgtsv_grid(
        queue, lowlevel.GTSV_AUTO, 1, np.array([5], "int32"), 0, zeros, x + 1, zeros, steps, x, steps, None
    )
    assert on.get(x).tolist() == [0.5] * 5
    assert lowlevel.gttrf_periodic_length(100) > lowlevel.gttrf_length(100) > 100


def test_bad_arguments():
    queue, a = lowlevel.Queue.host(), np.eye(2)
    for error, text, arguments in [
        (ValueError, "lda is 1", (queue, 2, 2, a, 1, 4, None, 0, None, 1)),
        (
            TypeError,
            "A must be None, an address, or an array of the type",
            (queue, 2, 2, a.astype("f4"), 2, 4, None, 0, None, 1),
        ),
        (TypeError, "A must be writable", (queue, 2, 2, np.broadcast_to(a, (2, 2)), 2, 4, None, 0, None, 1)),
        (TypeError, "m must be an integer of 32 bits", (queue, 2**32 + 2, 2, a, 2, 4, None, 0, None, 1)),
        (TypeError, "queue must be a Queue", (None, 2, 2, a, 2, 4, None, 0, None, 1)),
        (TypeError, "takes these arguments: queue m n A", (queue, 2, 2, a)),
    ]:
        with pytest.raises(error, match=text):
            lowlevel.dgetrf_strided(*arguments)
