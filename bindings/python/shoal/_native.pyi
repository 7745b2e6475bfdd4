from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, TypeAlias

_Slots: TypeAlias = list[tuple[str, str, bool]]

MOST_AXES: int
VERSION: tuple[int, int, int]
XLA_HANDLERS: dict[str, object]
lowlevel: ModuleType

def describe_operations() -> list[tuple[str, _Slots, _Slots, str, bool, int, bool]]: ...
def release_memory() -> None: ...

class ArrayLibrary:
    def __init__(
        self,
        exported: Callable[[Any], object] | None,
        empty: Callable[[Any, tuple[int, ...], tuple[int, ...], bool, int], Any],
        address: Callable[[Any], int] | None,
        stream: Callable[[int], int] | None,
    ) -> None: ...
    def run(
        self,
        number: int,
        arrays: tuple[Any, ...],
        options: tuple[float, ...],
        checks: bool,
        overwrites: bool,
        /,
    ) -> list[Any] | None: ...

class Operator:
    @staticmethod
    def matrix(
        library: ArrayLibrary, rows: int, block_size: int, row_start: Any, column: Any, values: Any, /
    ) -> Operator: ...
    @staticmethod
    def callback(library: ArrayLibrary, multiply: Callable[[Any], Any], argument: Any, /) -> Operator: ...
    def block_jacobi(
        self, blocking: int, size: int, sizes: Sequence[int], uses_diagonal: bool, storage_tolerance: float, /
    ) -> tuple[Operator | None, int, int, int, int]: ...
    def apply(self, is_adjoint: bool, count: int, x: Any, y: Any, /) -> None: ...
    def solve(
        self,
        m: Operator | None,
        method: int,
        restart: int,
        b: Any,
        x: Any,
        tolerance: float,
        most_iterations: int,
        /,
    ) -> tuple[int, int, float, float]: ...
