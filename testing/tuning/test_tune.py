"""scripts/tune, with a program of known times in the place of shoal-trials."""

from __future__ import annotations

import dataclasses
import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tuning"))

from tuner import building, model, plan  # noqa: E402
from tuner.cards import PRECISIONS, Card  # noqa: E402

LARGE = Card("Large", 90, 132, 1980, 65536, 2048, 32, 233472, 232448, 3e6, 5.5e6, 6e7, 3e7, 6e7)
SMALL = Card("Small", 75, 40, 1590, 65536, 1024, 16, 65536, 65536, 2.4e5, 1.2e6, 8e6, 2.5e5, 0)

# It stops after a "failed" candidate, as the real one must.
MOCK = """#!{python}
import sys
if sys.argv[1:] == ["--card"]:
    sys.exit(print({card!r}))
for line in sys.stdin:
    precision, routine, n, *names = line.split()
    for name in names:
        time, outcome = {times!r}.get((int(n), name), (100, "ok"))
        print(f"{{precision}},{{routine}},{{n}},1000,{{name}},{{time}},{{outcome}}", flush=True)
        if outcome == "failed":
            sys.exit(1)
"""


class ModelTest(unittest.TestCase):
    def test_every_range_has_rows_that_fit_the_card(self) -> None:
        for card in (LARGE, SMALL):
            for precision in PRECISIONS.values():
                for routine in plan.ROUTINES.values():
                    first, last = routine.ranges()[3]
                    rows = plan.ranked_rows(card, precision, routine, first, last)
                    self.assertTrue(rows, (card.name, precision.letter, routine.name))
                    for row in rows:
                        self.assertLessEqual(row.demand(last).shared_bytes, card.shared_bytes_per_cta)

    def test_only_fast_tensor_cores_are_used(self) -> None:
        def kinds(card: Card) -> set[str]:
            rows = plan.ranked_rows(card, PRECISIONS["d"], plan.ROUTINES["gemm"], 57, 64)
            return {row.text.partition("<")[0] for row in rows}

        self.assertEqual(kinds(LARGE), {"MmaRow", "StagedRow", "TileRow"})
        self.assertEqual(kinds(SMALL), {"TileRow"})
        self.assertEqual(kinds(dataclasses.replace(LARGE, fp64_flops_per_us=1e6)), {"TileRow"})

    def test_the_scarcest_resource_sets_the_time(self) -> None:
        def time(**changes: int) -> float:
            light = model.Demand(1, 128, 32, 0, memory_bytes=300_000, instructions=100, round_trips=1)
            demand = dataclasses.replace(light, **changes)  # type: ignore[arg-type]
            return model.microseconds(LARGE, PRECISIONS["d"], demand, 100_000)

        self.assertAlmostEqual(time() / 10_000, 1.1, delta=0.1)
        self.assertAlmostEqual(time(products=150_000_000) / 1e6, 1, delta=0.01)
        self.assertGreater(time(round_trips=100, shared_bytes=200_000), 2 * time(round_trips=100))
        self.assertEqual(time(shared_bytes=300_000), math.inf)


class StepsTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def install(self, ranges: dict[tuple[int, int], list[str]], times: dict[tuple[int, str], object]) -> None:
        named = {
            (n, row if row == "usual" else plan.candidate_name("d", "getrf", row)): result
            for (n, row), result in times.items()
        }
        program = self.folder / "shoal-trials"
        card = json.dumps(dataclasses.asdict(LARGE))
        program.write_text(MOCK.format(python=sys.executable, card=card, times=named))
        program.chmod(0o755)
        contests = [plan.Contest("d", "getrf", *bounds, 50, rows) for bounds, rows in ranges.items()]
        (self.folder / "plan.json").write_text(plan.plan_as_text(contests))

    def tune(self, *arguments: str, status: int = 0) -> str:
        command = [sys.executable, "-B", str(ROOT / "scripts/tune"), "--folder", str(self.folder), *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stdout + done.stderr

    def test_the_table_has_only_rows_that_are_right_and_faster(self) -> None:
        self.install(
            {
                (2, 2): ["Wrong", "Crashes", "Good"],
                (3, 4): ["Lopsided", "Good"],
                (5, 6): ["Noise", "Declines"],
                (7, 7): [*"ABCDE", "Late"],
            },
            {
                (2, "Wrong"): (1, "wrong"),
                (2, "Crashes"): ("nan", "failed"),
                **dict.fromkeys([(2, "Good"), (3, "Good"), (4, "Good")], (80, "ok")),
                (3, "Lopsided"): (110, "ok"),
                (4, "Lopsided"): (10, "ok"),
                **dict.fromkeys([(5, "Noise"), (6, "Noise")], (99, "ok")),
                (5, "Declines"): (10, "declined"),
                (7, "Late"): (50, "ok"),
            },
        )
        self.tune("measure")
        self.tune("time")
        report = self.tune("choose")
        table = (self.folder / "table.inc").read_text()
        rows = [line.strip() for line in table.splitlines() if "Getrf" in line]
        self.assertEqual(rows, ["Getrf<2, 4, Good>, // 1.25", "Getrf<7, 7, Late> // 2.00"])
        self.assertRegex(report, r"\nall +4 +200 +10 +3 ")
        self.assertIn("Wrong or failed: dgetrf Wrong\nWrong or failed: dgetrf Crashes", report)

    def test_mistakes_are_named(self) -> None:
        self.assertIn("the step measure makes it", self.tune("build", status=1))
        self.assertIn("expected some of s,d,c,z", self.tune("--precision", "q", status=2))
        self.assertIn("from 1 to 200", self.tune("--candidates", "0", status=2))
        for option in ("--precision=s", "--routine=gemm", "--candidates=3"):
            self.assertIn("belongs to the step build", self.tune("choose", option, status=2))
        self.install({(2, 2): ["Good"]}, {(2, "usual"): (1, "wrong")})
        (self.folder / "card.json").write_text(json.dumps(dataclasses.asdict(SMALL)))
        self.assertIn("the plan is for another card", self.tune("time", status=1))
        self.tune("measure")
        self.tune("time")
        self.assertIn("own dgetrf failed", self.tune("choose", status=1))
        self.install({(3, 3): ["Good"]}, {})
        self.assertIn("not those of this plan", self.tune("choose", status=1))
        (self.folder / "times.csv").write_text("precision,routine\nd,getrf\n")
        self.assertIn("times.csv:2: expected", self.tune("choose", status=1))
        (self.folder / "times.csv").write_text("precision,routine\nd,getrf\n", encoding="utf-16")
        self.assertIn("times.csv:2: expected", self.tune("choose", status=1))
        (self.folder / "times.csv").write_text('precision,routine\n"' + "d,getrf\n" * 20_000)
        self.assertRegex(self.tune("choose", status=1), r"times.csv:\d+: expected")
        self.install({(3, 3): ["Good"]}, {(3, "Good"): ("inf", "ok")})
        self.tune("time")
        self.assertRegex(self.tune("choose", status=1), r"times.csv:\d: expected")
        self.install({(3, 3): []}, {})
        (self.folder / "times.csv").write_text("")
        self.assertIn("has no rows", self.tune("choose", status=1))
        (self.folder / "card.json").write_text('{"name": "Half"}')
        self.assertIn("is not a card's description", self.tune("choose", status=1))
        self.assertFalse((self.folder / "table.inc").exists())

    def test_no_name_looks_like_a_number(self) -> None:
        for row in range(2000):
            self.assertRaises(ValueError, float, plan.candidate_name("d", "gemm", str(row)))

    def nvcc_command(self) -> list[str]:
        build = Path(os.environ.get("SHOAL_BUILD", ROOT / "build/default"))
        commands = build / "compile_commands.json"
        if not commands.exists() or "nvcc" not in commands.read_text():
            self.skipTest("this build has no CUDA")
        return building.kernel_flags(build, "d", 90)

    def test_the_published_table_compiles(self) -> None:
        table, source = ROOT / "tuning/h200.inc", ROOT / "src/tuned/table.cu"
        compiled = self.folder / "table.o"
        building.run_quietly(
            [*self.nvcc_command(), f'-DSHOAL_TUNING="{table}"', "-c", str(source), "-o", str(compiled)]
        )
        self.assertIn(b"ByRowsRow", compiled.read_bytes())

    def test_a_row_that_does_not_compile_costs_only_itself(self) -> None:
        best = plan.ranked_rows(LARGE, PRECISIONS["d"], plan.ROUTINES["geqrf"], 4, 4)[0].text
        group = [building.Candidate("d", "geqrf", row, 4) for row in (best, "QrRow<UpTo{4}, RowLanes{3}>")]
        (compiled,) = building.compile_group(self.nvcc_command(), self.folder, group)
        self.assertIn(f"shoal_candidate_{group[0].name}".encode(), compiled.read_bytes())


if __name__ == "__main__":
    unittest.main()
