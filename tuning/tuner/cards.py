"""A card as shoal-trials describes it, and the four precisions."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path


class TuneError(Exception):
    """A failure with a message for the user."""


@dataclass(frozen=True)
class Card:
    """Counts are for one multiprocessor, and rates for the whole card."""

    name: str
    architecture: int
    multiprocessors: int
    cycles_per_us: float
    registers: int
    resident_threads: int
    resident_ctas: int
    shared_bytes: int
    shared_bytes_per_cta: int
    memory_bytes_per_us: float
    l2_bytes_per_us: float
    fp32_flops_per_us: float
    fp64_flops_per_us: float
    tensor_flops_per_us: float

    @property
    def has_fast_tensor_cores(self) -> bool:
        """As the library judges it: consumer cards have the FP64 instruction, but run it slowly."""
        return self.architecture >= 80 and self.fp32_flops_per_us < 8 * self.fp64_flops_per_us


def read_card(path: Path) -> Card:
    try:
        return Card(**json.loads(path.read_text(encoding="utf-8")))
    except (TypeError, ValueError) as error:
        raise TuneError(f"{path} is not a card's description: {error}") from error


@dataclass(frozen=True)
class Precision:
    letter: str
    cpp_type: str
    bytes: int
    is_complex: bool

    @property
    def words(self) -> int:
        """The registers that an entry takes."""
        return self.bytes // 4

    @property
    def is_single(self) -> bool:
        return self.letter in "sc"

    @property
    def real_products(self) -> int:
        """In one product of entries."""
        return 4 if self.is_complex else 1


PRECISIONS = {
    "s": Precision("s", "float", 4, False),
    "d": Precision("d", "double", 8, False),
    "c": Precision("c", "Complex<float>", 8, True),
    "z": Precision("z", "Complex<double>", 16, True),
}
