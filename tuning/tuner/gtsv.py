"""The teams of gtsv's kernel on chip, and what each asks of a card. See team_launch.cuh."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import ceil, log2

from tuner.cards import Card, Precision
from tuner.model import WARP, Demand, allowed_registers
from tuner.routines import Routine, Row, rounded_up, spell

BOUNDS = [8, 16, 32, 64, 128, 256, 384, 512, 1024, 2048, 4096]


def teams_in_cta(precision: Precision, is_interleaved: bool, members: int, most_threads: int) -> int:
    teams = max(128 // members, 1)
    if is_interleaved:
        run = 16 if precision.bytes == 4 else 8
        teams = max(teams - teams % run, min(max(256 // members, run // 2), run))
    while teams > 1 and teams * members > most_threads:
        teams //= 2
    return teams


def on_chip(
    card: Card, precision: Precision, is_interleaved: bool, chunk: int, most_threads: int, n: int
) -> Demand:
    """A thread eliminates a chunk of rows, and the team reduces the chunks' ends."""
    members = ceil(n / chunk)
    teams = teams_in_cta(precision, is_interleaved, members, most_threads)
    threads = rounded_up(teams * members, WARP)
    warps, levels = threads // WARP, ceil(log2(members))
    # What a warp reads in one piece, of which the memory fetches at least 64 bytes.
    run_bytes = (teams if is_interleaved else members) * precision.bytes
    products = (30 * chunk + 24 * levels) * precision.real_products
    # The compiler takes far more registers than it needs, where the CTA's limit lets it.
    needed = 71 + 2.3 * chunk * precision.words
    allowed = allowed_registers(card, most_threads, 1)
    return Demand(
        blocks=teams,
        threads=threads,
        registers=min(1.2 * needed, allowed),
        shared_bytes=threads * (4 * (chunk + 1) + 8) * precision.bytes,
        memory_bytes=teams * 5 * n * precision.bytes,
        l2_bytes=teams * 5 * n * precision.bytes * max(64 / run_bytes, 1),
        instructions=warps * (380 + 2.6 * chunk + 9.6 * levels + products) * max(needed / allowed, 1) ** 2,
        round_trips=4.2 + 0.1 * levels,
        shared_accesses=warps * precision.words * (12 * chunk + 12 * levels),
        products=threads * products,
    )


def rows(is_interleaved: bool, card: Card, precision: Precision, bound: int) -> Iterator[Row]:
    least_teams = (8 if precision.bytes == 4 else 4) if is_interleaved else 1
    for chunk, threads in product((2, 4, 8, 16, 32), (128, 256, 512, 1024)):
        if chunk <= bound and chunk * precision.words <= 64 and least_teams * ceil(bound / chunk) <= threads:
            yield Row(
                spell("TeamRow", Chunk=chunk, Threads=threads),
                chunk,
                partial(on_chip, card, precision, is_interleaved, chunk, threads),
            )


def batch(n: int) -> int:
    return 2**24 // n


GTSV = [
    Routine("gtsv", "Gtsv", "tuned/gtsv_rows.cuh", BOUNDS, partial(rows, False), batch),
    Routine(
        "gtsv-interleaved", "InterleavedGtsv", "tuned/gtsv_rows.cuh", BOUNDS[:-2], partial(rows, True), batch
    ),
]
