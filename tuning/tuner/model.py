"""The cost model: from what a kernel asks of a card to its time for one block.

Each resource of the card would need a certain time if it alone limited the kernel. So would the waiting of
the CTAs that fit on the card at once. The estimate is a smooth maximum of those times, since they overlap but
never fully. Only the ranking matters, since the best few get timed. The constants here, and the counts in
each routine's module, are estimates from the code that were then fitted to times on an H100.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from tuner.cards import Card, Precision

WARP = 32
MOST_REGISTERS = 255
SCHEDULERS = 4  # each issues an instruction in a cycle
RESERVED_SHARED_BYTES = 1024  # for each CTA

L1_BESIDE_SHARED = 24 * 1024  # bytes of L1 that remain when CTAs take all the shared memory

OVERLAP = 3.2  # the smooth maximum's exponent
MEMORY_LATENCY = 950  # cycles, under load
CYCLES_PER_INSTRUCTION = 3.8  # of one warp, whose instructions mostly depend on each other
CYCLES_TO_START_CTA = 260  # a multiprocessor starts no more than one in this time
EXPOSED_SHARE = 0.42  # of a CTA's traffic and arithmetic, which it also waits for
GREED = 1.1  # the compiler takes this many times the registers needed, if the cap allows
SPILL_COST = 3  # the growth in instructions if as many registers spill as stay
LONGEST_CACHED_CODE = 7600  # instructions; longer code is fetched from L2 again and again
UNCACHED_GROWTH = 1.3  # the exponent of the code's length beyond that
CROWDING_GROWTH = 0.34  # the exponent of the bytes on their way that L1 has no room for


@dataclass(frozen=True)
class Demand:
    """What one CTA holds and does. Instructions count once for a warp, and are summed over its warps."""

    blocks: float  # that it completes; a fraction, for a tile of one
    threads: int
    registers: float  # that a thread would like
    shared_bytes: int
    memory_bytes: float
    instructions: float
    round_trips: float  # to memory, one after the other
    l2_bytes: float = 0
    shared_accesses: float = 0  # of 128 bytes, and as many shuffles and L1 accesses
    products: float = 0  # real multiply-adds in the working precision, padding included
    tensor_products: float = 0
    code: float = 0  # instructions
    l1_bytes: float = 0  # on their way through L1 at once
    stays: bool = False  # the CTA takes tile after tile, and fetches one while it finishes another
    resident_ctas: int = 0  # that the row demands, which caps the registers


def allowed_registers(card: Card, threads: int, resident_ctas: int) -> int:
    return min(card.registers // (threads * max(resident_ctas, 1)) // 8 * 8, MOST_REGISTERS)


def ctas_that_fit(card: Card, threads: int, registers: float, shared_bytes: int) -> int:
    if shared_bytes > card.shared_bytes_per_cta:
        return 0
    return min(
        card.resident_ctas,
        card.resident_threads // threads,
        card.registers // (threads * 8 * math.ceil(registers / 8)),
        card.shared_bytes // (shared_bytes + RESERVED_SHARED_BYTES),
    )


def microseconds(card: Card, precision: Precision, demand: Demand, batch: int) -> float:
    """The time of a batch, or infinity if the card cannot run the kernel."""
    allowed = allowed_registers(card, demand.threads, demand.resident_ctas)
    taken = min(demand.registers * (GREED if demand.resident_ctas else 1), allowed)
    resident = ctas_that_fit(card, demand.threads, taken, demand.shared_bytes)
    if resident == 0:
        return math.inf
    instructions = demand.instructions * (1 + SPILL_COST * max(demand.registers / allowed - 1, 0))
    instructions *= max(demand.code / LONGEST_CACHED_CODE, 1) ** UNCACHED_GROWTH
    free_l1 = card.shared_bytes + L1_BESIDE_SHARED - resident * demand.shared_bytes
    crowding = max(resident * demand.l1_bytes / free_l1, 1) ** CROWDING_GROWTH

    # Each is the time of one CTA, if every multiprocessor had one and nothing else counted.
    flops_per_us = card.fp32_flops_per_us if precision.is_single else card.fp64_flops_per_us
    memory = card.multiprocessors * demand.memory_bytes / card.memory_bytes_per_us
    cache = card.multiprocessors * demand.l2_bytes * crowding / card.l2_bytes_per_us
    arithmetic = 2 * card.multiprocessors * demand.products / flops_per_us
    if demand.tensor_products:
        arithmetic += 2 * card.multiprocessors * demand.tensor_products / card.tensor_flops_per_us
    cycles = (demand.shared_accesses, instructions / SCHEDULERS, CYCLES_TO_START_CTA)
    chain = instructions * WARP / demand.threads * CYCLES_PER_INSTRUCTION
    waiting = chain / card.cycles_per_us
    if not demand.stays:
        waiting += demand.round_trips * MEMORY_LATENCY / card.cycles_per_us + EXPOSED_SHARE * (
            memory + arithmetic
        )

    each = math.ceil(batch / demand.blocks / card.multiprocessors)
    rates = (memory, cache, arithmetic, *(count / card.cycles_per_us for count in cycles))
    times = (*(each * time for time in rates), math.ceil(each / resident) * waiting)
    return float(sum(time**OVERLAP for time in times) ** (1 / OVERLAP))
