"""What the tuner knows of a routine: its ranges of sizes, and the legal rows for each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from tuner.cards import Card, Precision
from tuner.model import Demand


@dataclass(frozen=True)
class Row:
    """A row of a tuning table, as C++, and what its kernel would ask of the card at a size."""

    text: str
    shape: Hashable = field(compare=False)  # rows with one shape differ only in details
    demand: Callable[[int], Demand] = field(compare=False)


def spell(kind: str, **fields: int) -> str:
    """spell("LuRow", UpTo=8, Staged=True) is "LuRow<UpTo{8}, Staged{true}>"."""
    return f"{kind}<{', '.join(f'{name}{{{str(value).lower()}}}' for name, value in fields.items())}>"


@dataclass(frozen=True)
class Routine:
    name: str  # in shoal-bench
    template: str  # in src/tuned
    header: str
    bounds: Sequence[int]  # the first range starts at 2, and each ends at one of these
    rows: Callable[[Card, Precision, int], Iterator[Row]]  # for sizes up to a bound
    batch: Callable[[int], int]  # as shoal-bench has it, near enough for counting waves

    def ranges(self) -> list[tuple[int, int]]:
        return list(zip([2, *(bound + 1 for bound in self.bounds)], self.bounds, strict=False))


def dense_batch(n: int) -> int:
    return 2**26 // n**2 if n < 256 else 500


def rounded_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit
