"""From the times to a table, and to a report of how well the model ranked."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, replace
from statistics import geometric_mean

from tuner.cards import PRECISIONS, TuneError
from tuner.plan import ROUTINES, Contest, candidate_name
from tuner.timing import USUAL, Measurement, Trial

LEAST_GAIN = 1.02  # less is the noise of a timing, and not worth a kernel
MOST_LOSS = 1.02  # at either end of the range
SHORTLIST, CLOSE = 5, 1.05


@dataclass(frozen=True)
class Result:
    """For each row that was right at every size, the usual kernel's times over its own."""

    contest: Contest
    gains: dict[str, list[float]]
    faulty: list[str]

    def gain(self, row: str) -> float:
        return geometric_mean(self.gains[row]) if row in self.gains else 0

    def best_gain(self, count: int | None = None) -> float:
        return max(map(self.gain, self.contest.rows[:count]))

    def winner(self) -> str | None:
        safe = [row for row, gains in self.gains.items() if min(gains) * MOST_LOSS >= 1]
        best = max(safe, key=self.gain, default=None)
        return best if best and self.gain(best) >= LEAST_GAIN else None


def result_of(contest: Contest, times: dict[Trial, Measurement]) -> Result:
    def measured(name: str) -> list[Measurement]:
        try:
            return [times[contest.precision, contest.routine, n, name] for n in contest.sizes]
        except KeyError as error:
            raise TuneError(
                f"the times lack the kernel {name} of {contest.precision}{contest.routine}, so they are"
                " incomplete or not those of this plan; take the step time again"
            ) from error

    usual = measured(USUAL)
    if any(one.outcome != "ok" for one in usual):
        raise TuneError(f"the library's own {contest.precision}{contest.routine} failed at {contest.sizes}")
    gains, faulty = {}, []
    for row in contest.rows:
        own = measured(candidate_name(contest.precision, contest.routine, row))
        if all(one.outcome == "ok" for one in own):
            gains[row] = [theirs.time_us / ours.time_us for theirs, ours in zip(usual, own, strict=True)]
        elif any(one.outcome in ("wrong", "failed") for one in own):
            faulty.append(row)
    return Result(contest, gains, faulty)


@dataclass(frozen=True)
class TableRow:
    template: str
    first: int
    last: int
    row: str
    gains: tuple[float, ...]

    def lines(self, is_last: bool) -> list[str]:
        code = f"{self.template}<{self.first}, {self.last}, {self.row}>{'' if is_last else ','}"
        code += f" // {geometric_mean(self.gains):.2f}"
        return textwrap.wrap(code, 110, initial_indent=" " * 8, subsequent_indent=" " * 12)


def table_rows(results: list[Result], precision: str) -> list[TableRow]:
    rows: list[TableRow] = []
    for result in results:
        contest, winner = result.contest, result.winner()
        if contest.precision != precision or not winner:
            continue
        template = ROUTINES[contest.routine].template
        row = TableRow(template, contest.first, contest.last, winner, (result.gain(winner),))
        if rows and (rows[-1].template, rows[-1].last + 1, rows[-1].row) == (template, row.first, winner):
            rows[-1] = replace(rows[-1], last=row.last, gains=rows[-1].gains + row.gains)
        else:
            rows.append(row)
    return rows


def table_as_text(card_name: str, results: list[Result]) -> str:
    lines = [
        f"// Made by scripts/tune on this card: {card_name}. Build with -DSHOAL_TUNING=FILE to use it.",
        "// A row has a range of sizes, the kernel's tuning, and its speed over that of the usual kernel.",
    ]
    for precision in PRECISIONS.values():
        rows = table_rows(results, precision.letter)
        if rows:
            lines += [
                "",
                f"template <> struct Tuned<{precision.cpp_type}> {{",
                "    using Table = SizeClasses<",
            ]
            lines += [line for row in rows for line in row.lines(row is rows[-1])]
            lines += ["        >;", "};"]
    return "".join(f"{line}\n" for line in lines)


def summary_line(label: str, results: list[Result]) -> str:
    # The usual kernel counts among those measured, so the model cannot pass by missing every good row.
    close = sum(result.best_gain(SHORTLIST) * CLOSE >= max(result.best_gain(), 1) for result in results)
    shortlist = geometric_mean([result.best_gain(SHORTLIST) or 1 for result in results])
    winners = [(result, result.winner()) for result in results]
    table = geometric_mean([result.gain(row) if row else 1 for result, row in winners])
    legal, timed = sum(r.contest.legal for r in results), sum(len(r.gains) for r in results)
    chosen = sum(row is not None for _, row in winners)
    counts = f"{len(results):>7}{legal:>8}{timed:>7}{close:>7}"
    return f"{label:<18}{counts}{shortlist:>10.3f}{chosen:>6}{table:>7.3f}"


def report(results: list[Result]) -> str:
    def label_of(result: Result) -> str:
        return result.contest.precision + result.contest.routine

    lines = [
        f"{'':<18}{'ranges':>7}{'legal':>8}{'timed':>7}{'close':>7}{'top five':>10}{'rows':>6}{'gain':>7}"
    ]
    for label in dict.fromkeys(map(label_of, results)):
        lines.append(summary_line(label, [result for result in results if label_of(result) == label]))
    lines += [
        summary_line("all", results),
        "",
        "close     ranges where the model's first five hold a row within 5% of the fastest kernel timed",
        "top five  the speed of the best of those five over the usual kernel's, as a geometric mean",
        "gain      the same for the table, which has a row only where that is faster",
    ]
    lines += [f"Wrong or failed: {label_of(result)} {row}" for result in results for row in result.faulty]
    return "\n".join(lines)
