"""scripts/plot: the points that it draws, the files that it writes, and what it says of bad input."""

import contextlib
import importlib.util
import io
import sys
import tempfile
import unittest
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[3]
SKIPPED = 77

HEADER = "routine,precision,n,batch,time_us,floor_us,peer_us,peer,device\n"
SIZES = HEADER + (
    "getrf,d,8,1000,20,10,40,getrfBatched,Card\n"
    "getrf,d,2,1000,10,9,,,Card\n"
    "getrf,d,2,10,5,0.09,,,Card\n"
    "getrf,d,4,1000,16,12,24,getrfBatched,Card\n"
    "getrf-t,d,4,1000,16,12,,,Card\n"
    "getrf,s,4,1000,8,6,,,Card\n"
)
SWEEP = HEADER + "".join(
    f"gemm,d,8,{batch},{time},1,{2 * time},gemmBatched,Card\ngemm-host,d,8,{batch},{batch},1,,,Processor\n"
    for batch, time in ((1, 4), (100, 5), (10000, 100))
)


def load_script() -> ModuleType:
    loader = SourceFileLoader("plot", str(ROOT / "scripts/plot"))
    module = sys.modules["plot"] = ModuleType("plot")
    loader.exec_module(module)
    return module


plot = load_script()


def drawn_points(text: str) -> list[dict[str, list[list[float]]]]:
    """For each panel, its lines by their labels."""
    rows = plot.choose_precision(plot.parse_rows(io.StringIO(text), Path("test.csv")), None)
    figure = plot.draw(plot.plan_sections(plot.choose_routines(rows, None), None))
    return [
        {line.get_label(): line.get_xydata().tolist() for line in axes.get_legend_handles_labels()[0]}
        for axes in figure.axes
        if axes.has_data()
    ]


class PlotTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_script(self, content: str | bytes, picture: str, *options: str) -> tuple[int, str]:
        source = self.folder / "in.csv"
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        said = io.StringIO()
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
            try:
                return plot.main([str(source), str(self.folder / picture), *options]), said.getvalue()
            except SystemExit as refusal:
                return int(refusal.code), said.getvalue()

    def test_efficiency_is_that_of_the_largest_batch(self) -> None:
        expected = {"Shoal": [[2, 90], [4, 75], [8, 50]], "cuBLAS": [[4, 50], [8, 25]]}
        self.assertEqual(drawn_points(SIZES), [expected])

    def test_a_profile_counts_the_matrices_within_each_factor(self) -> None:
        rows = (
            "format-csr:a,d,1,9,20,1,30,SpMV,Card\nformat-dia:a,d,1,9,10,1,30,SpMV,Card\n"
            "format-csr:b,d,1,9,10,1,50,SpMV,Card\nformat-csr-t:b,d,1,9,1,1,1,SpMV,Card\n"
        )
        expected = {
            "csr": [[1, 50], [2, 100], [4, 100]],
            "cuSPARSE": [[1, 0], [3, 50], [4, 50]],
            "dia": [[1, 50], [4, 50]],
        }
        self.assertEqual(drawn_points(HEADER + rows), [expected])

    def test_a_sweep_gives_rates_against_batch_and_time(self) -> None:
        by_batch, by_time = drawn_points(SWEEP)
        self.assertEqual(by_batch["Shoal"], [[1, 2.5e5], [100, 2e7], [10000, 1e8]])
        self.assertEqual(by_batch["Shoal on Processor"], [[1, 1e6], [100, 1e6], [10000, 1e6]])
        self.assertEqual(by_time["cuBLAS"], [[8, 1.25e5], [10, 1e7], [200, 5e7]])

    def test_the_published_results_make_a_small_png(self) -> None:
        results = (ROOT / "docs/results/gpu.csv").read_bytes()
        self.assertEqual(self.run_script(results, "out.png", "--routine", "getrf,gtsv")[0], 0)
        picture = (self.folder / "out.png").read_bytes()
        self.assertTrue(picture.startswith(b"\x89PNG"))
        self.assertLess(len(picture), 50_000)

    def test_an_svg_names_the_card(self) -> None:
        self.assertEqual(self.run_script(SIZES.replace("Card", "$Card^$"), "out.svg")[0], 0)
        picture = (self.folder / "out.svg").read_text()
        self.assertTrue(ElementTree.fromstring(picture).tag.endswith("svg"))
        self.assertRegex(picture, "Efficiency against size on .*Card")

    def test_bad_input_is_named_and_spares_the_old_picture(self) -> None:
        many = HEADER + "".join(f"r{r},d,{n},1,1,1,,,Card\n" for r in range(49) for n in (1, 2))
        cases = [
            ("", [], "in.csv:1: this is not a CSV from shoal-bench"),
            (SIZES.replace("floor_us", "other"), [], "lacks floor_us"),
            (HEADER, [], "no rows"),
            (b"\x89PNG", [], "not text"),
            (SIZES + "getrf,d,4\n", [], "in.csv:8: the row has 3 fields"),
            (SIZES + 'getrf,"d', [], "in.csv:8: unexpected end"),
            (SIZES.replace(",20,", ",nan,"), [], 'in.csv:2: time_us is "nan"'),
            (SIZES.replace(",20,", ",0,"), [], "must be a positive number"),
            (SIZES.replace("d,8,", "d,8.5,"), [], "must be a whole number"),
            (SIZES.replace("Card", "Other", 1), [], "several devices"),
            (SIZES, ["--precision", "z"], "the file has d, s"),
            (SIZES, ["--precision", "s"], "nothing to draw"),
            (SIZES, ["--routine", "dgetrf"], "the file has getrf, getrf-t"),
            (SIZES, ["--sizes", "4,5"], 'size "5"'),
            (SWEEP, ["--kind", "size"], "needs two sizes"),
            (many, [], "49 panels"),
        ]
        old = self.folder / "old.png"
        old.write_text("old")
        for content, options, message in cases:
            with self.subTest(message):
                status, said = self.run_script(content, old.name, *options)
                self.assertEqual((status, old.read_text()), (1, "old"))
                self.assertIn(message, said)

    def test_a_bad_destination_is_named_and_leaves_nothing(self) -> None:
        (self.folder / "folder.svg").mkdir()
        for picture, expected, message in (("out.pdf", 2, ".png or .svg"), ("folder.svg", 1, "cannot write")):
            status, said = self.run_script(SIZES, picture)
            self.assertEqual(status, expected)
            self.assertIn(message, said)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["folder.svg", "in.csv"])


if __name__ == "__main__":
    if importlib.util.find_spec("matplotlib") is None:
        print("Skipped: matplotlib is not installed. scripts/lint installs it under build/.")
        sys.exit(SKIPPED)
    unittest.main()
