"""The `on` fixture runs a test with each array library, on the host and on a GPU. Absent ones skip."""

import os
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

HOSTS = ["numpy", "torch-cpu", "jax-cpu"]
GPUS = ["cupy-gpu", "torch-gpu", "jax-gpu"]


@dataclass
class Library:
    name: str
    put: Callable
    get: Callable

    def array(self, values):
        return self.put(np.array(values))


def library_for(name):
    if name == "numpy":
        return Library(name, lambda a: a, np.asarray)
    module = pytest.importorskip(name.split("-")[0])
    is_gpu = name.endswith("gpu")
    if name.startswith("cupy"):
        if not module.cuda.is_available():
            pytest.skip("there is no GPU")
        return Library(name, module.asarray, module.asnumpy)
    if name.startswith("torch"):
        if is_gpu and not module.cuda.is_available():
            pytest.skip("there is no GPU")
        return Library(
            name,
            lambda a: module.tensor(a, device="cuda" if is_gpu else "cpu"),
            lambda a: a.numpy(force=True),
        )
    module.config.update("jax_enable_x64", True)
    if is_gpu and module.default_backend() != "gpu":
        pytest.skip("there is no GPU")
    return Library(
        name, lambda a: module.device_put(a, module.devices("gpu" if is_gpu else "cpu")[0]), np.asarray
    )


@pytest.fixture(params=HOSTS + GPUS)
def on(request):
    return library_for(request.param)


@pytest.fixture(params=["numpy", "torch-cpu", "cupy-gpu", "torch-gpu"])
def mutable(request):
    """Those whose arrays have views, and can be changed."""
    return library_for(request.param)


@pytest.fixture(params=["torch-cpu", "torch-gpu"])
def on_torch(request):
    return library_for(request.param)


@pytest.fixture(params=["jax-cpu", "jax-gpu"])
def on_jax(request):
    return library_for(request.param)
