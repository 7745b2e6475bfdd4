"""Running shoal-trials on the card, and reading what it measured."""

from __future__ import annotations

import csv
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tuner.cards import TuneError
from tuner.plan import Contest, candidate_name

USUAL = "usual"  # the library's own choice of kernel
HEADER = "precision,routine,n,batch,candidate,time_us,outcome"
OUTCOMES = ("ok", "wrong", "declined", "absent", "failed")

Trial = tuple[str, str, int, str]  # a precision, a routine, a size and a candidate


@dataclass(frozen=True)
class Measurement:
    time_us: float
    outcome: str


def describe_card(program: Path) -> str:
    done = subprocess.run([str(program), "--card"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise TuneError(f"{program} could not measure the card:\n{done.stderr}")
    return done.stdout


def trials_of(contests: list[Contest]) -> list[Trial]:
    return [
        (contest.precision, contest.routine, n, name)
        for contest in contests
        for n in contest.sizes
        for name in (
            USUAL,
            *(candidate_name(contest.precision, contest.routine, row) for row in contest.rows),
        )
    ]


def as_input(trials: list[Trial]) -> str:
    lines: dict[tuple[str, str, int], str] = {}
    for precision, routine, n, name in trials:
        lines[precision, routine, n] = (
            lines.get((precision, routine, n), f"{precision} {routine} {n}") + f" {name}"
        )
    return "".join(f"{line}\n" for line in lines.values())


def run_trials(program: Path, contests: list[Contest]) -> str:
    """Returns CSV. A kernel that faults spoils its process, so the rest then go on in a new one."""
    trials, lines = trials_of(contests), [HEADER]
    print(f"Timing {len(trials)} trials", file=sys.stderr)
    while trials:
        done = subprocess.run(
            [str(program)], input=as_input(trials), capture_output=True, text=True, check=False
        )
        measured = done.stdout.splitlines()
        if not measured:
            raise TuneError(f"{program} could not time {' '.join(map(str, trials[0]))}:\n{done.stderr}")
        lines += measured
        trials = trials[len(measured) :]
    return "".join(f"{line}\n" for line in lines)


def read_times(path: Path) -> dict[Trial, Measurement]:
    times = {}
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        reader = csv.DictReader(file)
        try:
            for row in reader:
                trial = (row["precision"], row["routine"], int(row["n"]), row["candidate"])
                times[trial] = Measurement(float(row["time_us"]), row["outcome"])
                if row["outcome"] not in OUTCOMES or (
                    row["outcome"] == "ok" and not 0 < times[trial].time_us < float("inf")
                ):
                    raise ValueError("no such outcome or time")
        except (csv.Error, KeyError, TypeError, ValueError) as error:
            raise TuneError(f"{path}:{reader.line_num}: expected {HEADER}") from error
    return times
