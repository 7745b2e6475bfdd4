"""Ranking the legal rows of each range of sizes, and the plan of those that are worth timing."""

from __future__ import annotations

import hashlib
import json
import math
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from tuner.cards import Card, Precision, TuneError
from tuner.factorisations import FACTORISATIONS
from tuner.gemm import GEMM
from tuner.gtsv import GTSV
from tuner.model import microseconds
from tuner.routines import Routine, Row

ROUTINES = {routine.name: routine for routine in (GEMM, *FACTORISATIONS, *GTSV)}

# The model knows details least well, so each further row of one shape is ranked as if so much slower.
REPEAT_PENALTY = 1.1


@dataclass(frozen=True)
class Contest:
    """The candidates for one range of sizes, in the model's order."""

    precision: str
    routine: str
    first: int
    last: int
    legal: int  # how many rows the model ranked
    rows: list[str]

    @property
    def sizes(self) -> list[int]:
        """Those that are timed. A row must serve its whole range, so they are the two ends."""
        return sorted({self.first, self.last})


def candidate_name(precision: str, routine: str, row: str) -> str:
    """It starts with a letter, because a spreadsheet would round a name that looks like a number."""
    return "k" + hashlib.sha256(f"{precision} {routine} {row}".encode()).hexdigest()[:11]


def ranked_rows(card: Card, precision: Precision, routine: Routine, first: int, last: int) -> list[Row]:
    def estimate(row: Row) -> float:
        times = [microseconds(card, precision, row.demand(n), routine.batch(n)) for n in (first, last)]
        return geometric_mean(times) if max(times) < math.inf else math.inf

    estimates = {row: estimate(row) for row in routine.rows(card, precision, last)}
    runnable = sorted((row for row in estimates if estimates[row] < math.inf), key=estimates.__getitem__)
    earlier: Counter[Hashable] = Counter()
    for row in runnable:
        estimates[row] *= REPEAT_PENALTY ** earlier[row.shape]
        earlier[row.shape] += 1
    return sorted(runnable, key=estimates.__getitem__)


def make_plan(
    card: Card, precisions: Iterable[Precision], routines: list[Routine], candidates: int
) -> list[Contest]:
    contests = []
    for precision in precisions:
        for routine in routines:
            for first, last in routine.ranges():
                rows = [row.text for row in ranked_rows(card, precision, routine, first, last)]
                if rows:
                    contests.append(
                        Contest(precision.letter, routine.name, first, last, len(rows), rows[:candidates])
                    )
    return contests


def plan_as_text(contests: list[Contest]) -> str:
    return json.dumps([asdict(contest) for contest in contests], indent=1) + "\n"


def read_plan(path: Path) -> list[Contest]:
    try:
        contests = [Contest(**fields) for fields in json.loads(path.read_text(encoding="utf-8"))]
        if not all(contest.rows for contest in contests):
            raise ValueError("a range of sizes has no rows")
        return contests
    except (TypeError, ValueError) as error:
        raise TuneError(f"{path} is not a plan: {error}") from error
