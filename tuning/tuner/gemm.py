"""The tilings of gemm's kernels, and what each asks of a card. src/gemm has their conditions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from math import ceil

from tuner.cards import Card, Precision
from tuner.model import WARP, Demand, ctas_that_fit
from tuner.routines import Routine, Row, dense_batch, rounded_up, spell

POINTER_BYTES = 3 * 8


def least_bytes(precision: Precision, n: int) -> int:
    return 3 * n * n * precision.bytes + POINTER_BYTES


def by_rows(precision: Precision, size: int, lanes: int, is_staged: bool, warps: int, n: int) -> Demand:
    """A group of lanes has a block, and keeps its rows of A in registers."""
    blocks, own = warps * (WARP // lanes), ceil(size / lanes)
    products = own * size * n * precision.real_products
    reads_of_b = size * n * (precision.bytes / 16 if is_staged else 1)
    # A load of a column meets a cache line for each block, or for each few tiny ones.
    lines = (WARP // lanes) * min(n * n * precision.bytes / 128, 1)
    return Demand(
        blocks=blocks,
        threads=warps * WARP,
        registers=50 + own * (size + 4) * precision.words,
        shared_bytes=blocks * size * (size + 2) * precision.bytes if is_staged else 0,
        memory_bytes=blocks * least_bytes(precision, n),
        instructions=warps * (180 + products + reads_of_b + 12 * own * size),
        round_trips=1.2,
        shared_accesses=warps * (3.5 * own * n * lines + reads_of_b * (2.1 if is_staged else lines)),
        products=warps * WARP * products,
    )


def by_warps(precision: Precision, rows: int, columns: int, depth: int, warps: int, n: int) -> Demand:
    """A warp has a tile, and loads its fragments straight from global memory."""
    tiles, down, across = ceil(n / rows) * ceil(n / columns), rows // 8, columns // 8
    slices = rounded_up(n, depth) // 4
    loads, sums = slices * (down + across), down * across
    return Demand(
        blocks=warps / tiles,
        threads=warps * WARP,
        registers=36 + (2 * sums + depth // 4 * (down + across)) * precision.words,
        shared_bytes=0,
        memory_bytes=warps / tiles * least_bytes(precision, n),
        l2_bytes=warps * (n * (rows + columns) + rows * columns) * precision.bytes,
        instructions=warps * (120 + 13 * sums + 4.3 * loads + slices * sums * precision.real_products),
        round_trips=1 + ceil(n / depth),
        shared_accesses=warps * (3.2 * loads + 8 * sums),
        # The instruction for 8 rows has half the rate of that for 16.
        tensor_products=warps * slices * sums * 256 * (4 if precision.is_complex else 2),
    )


def stage_bytes(precision: Precision, side: int, depth: int) -> int:
    return max(depth * (side + 32 // precision.bytes), side * (depth + 4)) * precision.bytes


def staged(
    precision: Precision, tile: tuple[int, int, int, int], depth: int, stages: int, ctas: int, n: int
) -> Demand:
    """A CTA has a tile, and slices of A and B pass through a ring in shared memory."""
    rows, columns, warps_down, warps_across = tile
    warps, height, width = warps_down * warps_across, rows // warps_down, columns // warps_across
    tiles, terms = ceil(n / rows) * ceil(n / columns), rounded_up(n, depth)
    busy_warps = ceil(n / height) * ceil(n / width) / tiles
    wide_words, sums = 4 if precision.is_complex else 2, height * width // WARP
    fragments = busy_warps * terms / 4 * (height + width) / 8
    tensor_products = busy_warps * terms * height * width * precision.real_products
    # Lines that are not whole packets of 16 bytes are copied by entries.
    copied_bytes = 16 if n * precision.bytes % 16 == 0 else precision.bytes
    copies = terms * (rows + columns) * precision.bytes / copied_bytes / WARP
    return Demand(
        blocks=1 / tiles,
        threads=warps * WARP,
        registers=53 + (sums + height // 4) * wide_words + 1.1 * copies / (terms / depth) / warps,
        shared_bytes=stages * (stage_bytes(precision, rows, depth) + stage_bytes(precision, columns, depth)),
        memory_bytes=least_bytes(precision, n) / tiles,
        l2_bytes=n * n * (ceil(n / rows) + ceil(n / columns) + 1) * precision.bytes / tiles,
        instructions=warps * (200 + 6.1 * sums + 59 * terms / depth)
        + 11 * copies
        + fragments
        + tensor_products / 512,
        round_trips=1.2 + 0.42 * terms / depth / (stages - 1),
        shared_accesses=1.3 * fragments * precision.words + 5.5 * copies + 4 * warps * sums,
        l1_bytes=0 if copied_bytes == 16 else 1.6 * (stages - 1) * depth * (rows + columns) * precision.bytes,
        tensor_products=tensor_products,
        resident_ctas=ctas,
    )


def resident(precision: Precision, rows: int, columns: int, depth: int, stages: int, n: int) -> Demand:
    return replace(staged(precision, (rows, columns, 2, 4), depth, stages, 1, n), stays=True)


def by_tiles(precision: Precision, side: int, share: int, depth: int, n: int) -> Demand:
    """A CTA has a square tile, without tensor cores."""
    size, warps = side * share, side * side // WARP
    tiles, terms = ceil(n / size) ** 2, rounded_up(n, depth)
    products = terms * share * share * precision.real_products
    return Demand(
        blocks=1 / tiles,
        threads=side * side,
        registers=37 + share * (share + 4) * precision.words,
        shared_bytes=2 * depth * (size * precision.bytes + 16),
        memory_bytes=least_bytes(precision, n) / tiles,
        l2_bytes=n * n * (2 * ceil(n / size) + 1) * precision.bytes / tiles,
        instructions=warps * (110 + products + 2 * share * terms + 6 * share**2) + 24 * size * terms / WARP,
        round_trips=1 + terms / depth,
        shared_accesses=3.7 * terms * (warps * share + size * precision.words / WARP),
        products=side * side * products,
    )


def rows_by_rows(precision: Precision, bound: int) -> Iterator[Row]:
    for lanes in sorted({ceil(bound / own) for own in range(1, 5)}):
        for is_staged, warps in product((False, True) if bound <= 4 else (True,), (2, 4, 8)):
            yield Row(
                spell("ByRowsRow", UpTo=bound, Lanes=lanes, Staged=is_staged, Warps=warps),
                ("rows", lanes, is_staged),
                partial(by_rows, precision, bound, lanes, is_staged, warps),
            )


def rows_by_warps(precision: Precision, bound: int) -> Iterator[Row]:
    sides = range(8, min(rounded_up(bound, 8), 48) + 1, 8)
    for rows, columns, depth, warps in product(sides, sides, (4, 8, 12, 16, 24, 32), (2, 4)):
        if depth < bound + 4:
            yield Row(
                spell("MmaRow", Rows=rows, Columns=columns, Depth=depth, Warps=warps),
                ("warps", rows, columns),
                partial(by_warps, precision, rows, columns, depth, warps),
            )


def threads_divide_slice(precision: Precision, side: int, depth: int, threads: int) -> bool:
    packet = 16 // precision.bytes
    return threads % (side // packet) == threads % (depth // packet) == side * depth // packet % threads == 0


def staged_tiles(precision: Precision, bound: int) -> Iterator[tuple[int, int, int, int]]:
    for height, width, down, across in product((16, 32, 48, 64), range(8, 97, 8), range(1, 8), range(1, 5)):
        fits_registers = height * width * (2 if precision.is_complex else 1) <= 2048
        has_no_idle_warps = height * (down - 1) < bound and width * (across - 1) < bound
        if fits_registers and has_no_idle_warps and down * across <= 8 and width * across <= 128:
            yield height * down, width * across, down, across


def staged_rows(card: Card, precision: Precision, bound: int) -> Iterator[Row]:
    for tile, depth, stages in product(staged_tiles(precision, bound), (8, 16, 32), (2, 3, 4)):
        rows, columns, down, across = tile
        threads = down * across * WARP
        if not all(threads_divide_slice(precision, side, depth, threads) for side in (rows, columns)):
            continue
        free = staged(precision, tile, depth, stages, 1, bound)
        ctas = min(ctas_that_fit(card, threads, free.registers, free.shared_bytes), 8)
        if ctas == 0:
            continue
        # The instruction for 8 terms needs spare registers, and four copies of the loop need a long sum.
        has_spare = ctas_that_fit(card, threads, free.registers + 24, free.shared_bytes) >= ctas
        text = spell(
            "StagedRow",
            Rows=rows,
            Columns=columns,
            WarpsDown=down,
            WarpsAcross=across,
            Depth=depth,
            Stages=stages,
            ResidentCtas=ctas,
            TermsAtOnce=8 if has_spare and not precision.is_complex else 4,
            KnowsOrientations=bound > 56,
        )
        yield Row(text, tile, partial(staged, precision, tile, depth, stages, ctas))


def resident_rows(precision: Precision, bound: int) -> Iterator[Row]:
    for (rows, columns), depth, stages in product(((128, 128), (64, 128), (128, 64)), (16, 32), (4, 5, 6)):
        if (stages - 2) * depth < bound - 32:
            yield Row(
                spell("ResidentRow", Rows=rows, Columns=columns, Depth=depth, Stages=stages),
                ("resident", rows, columns),
                partial(resident, precision, rows, columns, depth, stages),
            )


def rows_by_tiles(precision: Precision) -> Iterator[Row]:
    for side, share, depth in product((8, 16), range(2, 9), (8, 16, 32)):
        if depth % side == 0:
            yield Row(
                spell("TileRow", Side=side, Share=share, Depth=depth),
                ("tiles", side, share),
                partial(by_tiles, precision, side, share, depth),
            )


def rows(card: Card, precision: Precision, bound: int) -> Iterator[Row]:
    if bound <= 32:
        yield from rows_by_rows(precision, bound)
    if card.has_fast_tensor_cores and not precision.is_single and 4 < bound <= 64:
        yield from rows_by_warps(precision, bound)
    if card.has_fast_tensor_cores and bound > 16:
        yield from staged_rows(card, precision, bound)
    if card.has_fast_tensor_cores and not precision.is_complex:
        yield from resident_rows(precision, bound)
    if bound > 16:
        yield from rows_by_tiles(precision)


BOUNDS = [2, 3, 4, 6, 8, 12, 16, 20, *range(24, 129, 8), *range(144, 257, 16), *range(288, 385, 32)]
GEMM = Routine("gemm", "Gemm", "tuned/gemm_rows.cuh", BOUNDS, rows, dense_batch)
