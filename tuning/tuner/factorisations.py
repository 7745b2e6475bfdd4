"""The size classes of LU, Cholesky and QR in registers, and what each asks of a card."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import ceil, log2

from tuner.cards import Card, Precision
from tuner.model import MOST_REGISTERS, WARP, Demand, allowed_registers
from tuner.routines import Routine, Row, dense_batch, spell

BOUNDS = [2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20, 24, 28, 32]


def class_sizes(bound: int) -> list[int]:
    """A larger class pads the block, but may share out its lanes better."""
    return [size for size in BOUNDS if bound <= size <= 1.25 * bound][:2]


def lane_counts(size: int) -> list[int]:
    return sorted({ceil(size / own) for own in range(1, size + 1)} | {2 ** ceil(log2(size))})


def resident_choices(card: Card, registers: float) -> list[int]:
    """The most warps that leave a thread its registers, and the neighbouring multiples of 4."""
    most = min(int(card.registers / WARP / registers) // 4 * 4, 36, card.resident_threads // WARP)
    return [warps for warps in (most - 4, most, most + 4) if 8 <= warps <= card.resident_threads // WARP]


@dataclass(frozen=True)
class LuJob:
    updates_whole_rows: bool
    extra_registers: int
    extra_per_step: int  # instructions for each of a lane's rows


FACTOR, SOLVE, INVERT = LuJob(False, 0, 0), LuJob(False, 14, 14), LuJob(True, 10, 6)


def lu_registers(precision: Precision, job: LuJob, size: int, lanes: int) -> float:
    return ceil(size / lanes) * (size * precision.words + 14) + 20 + job.extra_registers


def lu(
    precision: Precision, job: LuJob, size: int, lanes: int, method: str, resident: int, warps: int, n: int
) -> Demand:
    """A group of lanes has a block, and each lane whole rows. Each step finds a pivot and shares its row."""
    groups, own, words = WARP // lanes, ceil(size / lanes), precision.words
    width = size if job.updates_whole_rows else n / 2 + (2 if method == "loops" else 0)
    shuffles = (width * words + 2 * ceil(log2(lanes))) if lanes > 1 else 0
    products = own * width * precision.real_products
    # Loops pass the pivot's row through shared memory, and unrolled steps select it from a lane's own.
    sharing = 0.2 * shuffles if method == "loops" else shuffles + 2.5 * width * words * (own - 1)
    step = 36 + (20 + job.extra_per_step) * own + sharing + products
    is_direct = method == "direct"
    # Straight from registers, a column of a warp's blocks meets a sector or more for each, in part.
    scattered = 0.56 * own * n * groups * max(lanes * precision.bytes / 64, 1)
    moves = own * size * (22 if is_direct else 6.3)
    return Demand(
        blocks=warps * groups,
        threads=warps * WARP,
        registers=lu_registers(precision, job, size, lanes),
        shared_bytes=0 if is_direct else warps * groups * (own * lanes + 2) * (size + 1) * precision.bytes,
        memory_bytes=warps * groups * (2 * n * n * precision.bytes + 4 * n + 12),
        l2_bytes=warps * scattered * 64 if is_direct else 0,
        instructions=warps * (90 + moves + n * step),
        round_trips=4,
        shared_accesses=warps * (0.53 * n * shuffles + (scattered if is_direct else 11 * own * size * words)),
        products=warps * WARP * n * products,
        code=step * (size / 4 if method == "loops" else size) + moves,
        resident_ctas=resident // warps,
    )


def lu_rows(job: LuJob, card: Card, precision: Precision, bound: int) -> Iterator[Row]:
    for size in class_sizes(bound):
        for lanes, method in product(lane_counts(size), ("direct", "staged", "loops")):
            registers = lu_registers(precision, job, size, lanes)
            if registers > MOST_REGISTERS or (method == "loops" and (lanes < 4 or size < 8)):
                continue
            for resident in resident_choices(card, registers):
                yield Row(
                    spell(
                        "LoopRow" if method == "loops" else "LuRow",
                        UpTo=size,
                        Lanes=lanes,
                        **({"Staged": True} if method == "staged" else {}),
                        ResidentWarps=resident,
                    ),
                    (size, lanes, method),
                    partial(lu, precision, job, size, lanes, method, resident, 2),
                )


def cholesky(precision: Precision, size: int, lanes: int, warps: int, n: int) -> Demand:
    """As LU, but a lane skips what lies above the diagonal, and columns are shared in shared memory."""
    groups, own = WARP // lanes, ceil(size / lanes)
    products = size / 2 * (own + 1) / 2 * precision.real_products
    reads = size / 2 * (precision.bytes / 16 if lanes >= 8 else 1) if lanes > 1 else 0
    step = 28 + 6.3 * own + products + reads
    return Demand(
        blocks=warps * groups,
        threads=warps * WARP,
        registers=26 + size * (own + 1) / 2 * precision.words,
        shared_bytes=warps * groups * size * (size + 1) * precision.bytes,
        memory_bytes=warps * groups * (n * min(n + 8, 2 * n) * precision.bytes + 12),
        instructions=warps * (150 + own * size * 17 + size * step),
        round_trips=2.5,
        shared_accesses=warps * (2.3 * size * reads + 3.8 * own * size * precision.words),
        products=warps * WARP * size * products,
        code=size * step,
        l2_bytes=warps * groups * n * n * precision.bytes,
        l1_bytes=8.9 * warps * groups * n * n * precision.bytes,
    )


def cholesky_rows(_card: Card, precision: Precision, bound: int) -> Iterator[Row]:
    for size in class_sizes(bound):
        for lanes, warps in product(lane_counts(size), (1, 2, 4)):
            demand = partial(cholesky, precision, size, lanes, warps)
            if demand(bound).registers <= MOST_REGISTERS:
                yield Row(spell("CholeskyRow", UpTo=size, Lanes=lanes, Warps=warps), (size, lanes), demand)


def qr(precision: Precision, size: int, down: int, across: int, warps: int, resident: int, n: int) -> Demand:
    """A grid of lanes has a block. Each step shares a reflector along the grid's rows, and sums down it."""
    groups, rows, columns, words = WARP // (down * across), size // down, size // across, precision.words
    live_rows, live_columns = (rows * n / size + 1) / 2, (columns * n / size + 1) / 2
    products = (8 / 3 * live_rows * live_columns + 2 * live_rows) * precision.real_products
    shuffles = words * ((live_rows + 1 if across > 1 else 0) + (live_columns + 1) * log2(down))
    step = 13 + products + 5.3 * shuffles + 2 * live_rows
    return Demand(
        blocks=warps * groups,
        threads=warps * WARP,
        registers=30 + rows * (columns + 1) * words,
        shared_bytes=warps * groups * size * (size + 2) * precision.bytes,
        memory_bytes=warps * groups * ((2 * n + 1) * n * precision.bytes + 8),
        instructions=warps * (61 + rows * columns * 41 + n * step),
        round_trips=0.9,
        shared_accesses=warps * (n * shuffles + 3.3 * rows * columns * words),
        products=warps * WARP * n * products,
        code=size * step,
        resident_ctas=resident // warps,
    )


def qr_rows(card: Card, precision: Precision, bound: int) -> Iterator[Row]:
    for size, down, across in product(class_sizes(bound), (1, 2, 4, 8), range(1, WARP + 1)):
        if size % down or size % across or down * across > WARP:
            continue
        registers = qr(precision, size, down, across, 1, 0, size).registers
        if registers > MOST_REGISTERS:
            continue
        squeezed = [
            w for w in resident_choices(card, registers) if allowed_registers(card, WARP, w) < registers
        ]
        for warps, resident in [(1, 0), (2, 0), (4, 0), *((2, resident) for resident in squeezed)]:
            yield Row(
                spell(
                    "QrRow", UpTo=size, RowLanes=down, ColumnLanes=across, Warps=warps, ResidentWarps=resident
                ),
                (size, down, across),
                partial(qr, precision, size, down, across, warps, resident),
            )


FACTORISATIONS = [
    Routine("getrf", "Getrf", "tuned/lu_rows.cuh", BOUNDS, partial(lu_rows, FACTOR), dense_batch),
    Routine("gesv", "Gesv", "tuned/lu_rows.cuh", BOUNDS, partial(lu_rows, SOLVE), dense_batch),
    Routine("geinv", "Geinv", "tuned/lu_rows.cuh", BOUNDS, partial(lu_rows, INVERT), dense_batch),
    Routine("potrf", "Potrf", "tuned/cholesky_rows.cuh", BOUNDS, cholesky_rows, dense_batch),
    Routine("geqrf", "Geqrf", "tuned/qr_rows.cuh", BOUNDS, qr_rows, dense_batch),
]
