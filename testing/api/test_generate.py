"""api/generate, run in a scratch tree: a new routine, stale output and bad descriptions."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SKIPPED = 77

HEADER = """\
family: eigen
summary: Eigenvalues.
declarations:
    typedef enum shoal_job { SHOAL_VALUES = 151, /* not SHOAL_BOTH = 3, */ SHOAL_VECTORS = 152 } shoal_job;
"""
ROUTINE = """\
header: eigen
complex name: heev
arguments:
    job   option  shoal_job
    n     size
    A     matrix  inout
    w     flat    out real
    info  each    out int optional
contract:
    syev: finds the eigenvalues of A.
"""
NOTES = """\
notes:
    w     the eigenvalues.
    info  0 on success.
"""
MORE_CONTRACT = """
        A = X W X^H
            | |

    A, w  are written.
    info  0 if |w[i]| < 2 * max_n,
          and else 1.

    A is n x n, in _vbatched too.
"""

# What to replace in ROUTINE or NOTES, with what, and the start of the message after the file's name.
MISTAKES = [
    ("header: eigen", "header: eigne", "1: there is no api/headers/eigne.txt"),
    ("header: eigen", "  header: eigen", "1: an indented line must follow a key"),
    ("header: eigen", "", "1: `header:` is missing"),
    ("complex name: heev", "header: eigen", "2: `header:` comes twice"),
    ("complex name", "complex", "2: expected one of `header:`, `complex name:`"),
    ("heev", "heev, hegv", "2: `complex name:` takes one name"),
    ("complex name: heev", "variant of: gtsv\nsets: flag", "4: a variant has the arguments of gtsv"),
    ("n     size", "n     value", "3: a routine needs a size"),
    ("n     size", "a     size", "3: _batched would have two arguments named a"),
    ("option  shoal_job", "option", "4: job needs an enum"),
    ("n     size", "n     size out", "5: `out` does not go with `size`, which takes: field=NAME"),
    ("matrix  inout", "matirx  inout", "6: expected a name and then its kind, one of option, size"),
    ("matrix  inout", "matrix", "6: A needs in, out or inout"),
    ("out real", "out real int", "7: `int` repeats or contradicts"),
    ("syev: finds the eigenvalues of A.", "", "9: `contract:` is empty"),
    ("w     the", "v     the", "12: expected an argument's name and then its note"),
    ("w     the", "n     the", " w needs a line in `notes:`"),
    ("of A.", "of A. */", "10: `contract:` becomes a C comment"),
    ("of A.", "of A" * 30, "10: the line is longer than 110 columns"),
]


class Generator(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        shutil.copytree(ROOT / "api", self.root / "api")
        # The tests' own syev stands alone in its family.
        for name in ("sygv", "gesvd", "gepolar"):
            (self.root / f"api/routines/{name}.txt").unlink()
        self.write("api/headers/eigen.txt", HEADER)
        self.write("api/routines/syev.txt", ROUTINE + NOTES)
        self.generate(0)

    def write(self, name: str, text: str) -> None:
        (self.root / name).write_text(text, encoding="utf-8")

    def words(self, name: str) -> str:
        return " ".join((self.root / name).read_text(encoding="utf-8").split())

    def generate(self, status: int, *options: str) -> str:
        command = [sys.executable, "-B", "api/generate", *options]
        run = subprocess.run(command, cwd=self.root, capture_output=True, text=True, check=False)
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stderr

    def test_a_description_is_all_that_a_new_interface_needs(self) -> None:
        self.assertIn("#include <shoal/eigen.h>", self.words("include/shoal/dense.h"))
        self.assertIn(
            "shoal_zheev_strided(shoal_queue queue, shoal_job job, int n, shoal_complex_double *A, int lda, "
            "int64_t stridea, double *w, int64_t ldw, int *info, int64_t batch);",
            self.words("include/shoal/eigen.h"),
        )
        self.assertIn("TYPED(heev_vbatched)", self.words("src/eigen/generated/syev_forms.c"))
        arguments = self.words("src/eigen/generated/syev_arguments.h")
        self.assertIn('{.name = "lda", .values = problem->a.ld, .position = 6}', arguments)
        self.assertIn(".element_size = sizeof(real)", arguments)
        self.assertIn(".matrices = {&problem.a},", self.words("src/eigen/generated/runs.h"))
        fortran = self.words("bindings/fortran/shoal_routines.inc")
        self.assertRegex(fortran, r"shoal_dsyev_vbatched((?!end function).)*optional :: n\(\*\), lda\(\*\)")
        self.assertRegex(fortran, r"shoal_cheev_batched((?!end function).)*real\(c_float\), [^:]*:: w\(\*\)")
        self.assertIn(":: SHOAL_VECTORS = 152", fortran)
        self.assertNotIn("SHOAL_BOTH", fortran)

    def test_the_reference_lists_a_new_routine(self) -> None:
        index, page = self.words("docs/reference/README.md"), self.words("docs/reference/eigen.md")
        self.assertIn("| Eigenvalues | [syev](eigen.md#syev), [heev](eigen.md#syev) |", index)
        self.assertTrue(page.startswith("<!-- Generated by api/generate"))
        self.assertIn("typedef enum shoal_job", page)
        self.assertIn("## syev syev: finds the eigenvalues of A.", page)
        self.assertIn("| `n` | Size | the order of A,", page)
        self.assertIn("| `w` | Flat array, real, written | the eigenvalues. |", page)
        self.assertIn("| `info` | One entry for each block, `int`, written, optional |", page)
        self.assertIn(
            "shoal_dsyev_strided(shoal_queue queue, shoal_job job, int n, double *A, int lda, "
            "int64_t stridea, double *w, int64_t ldw, int *info, int64_t batch);",
            page,
        )
        self.assertIn("`info`: −3 `n`, −6 `lda`.", page)

    def test_the_reference_keeps_the_meaning_of_a_contract(self) -> None:
        self.write("api/routines/syev.txt", ROUTINE + MORE_CONTRACT + NOTES)
        self.generate(0)
        page = (self.root / "docs/reference/eigen.md").read_text(encoding="utf-8")
        self.assertIn("```text\n    A = X W X^H\n        | |\n```\n\nA is n x n, in \\_vbatched too.\n", page)
        for name in ("A", "w"):
            self.assertRegex(page, rf"\| `{name}` \|[^|]*\| are written\. \|\n")
        self.assertIn(r"| 0 if \|w\[i]\| \< 2 \* max_n, and else 1. |", page)

    def test_a_changed_description_makes_its_output_stale(self) -> None:
        self.generate(0, "--check")
        self.write("api/routines/syev.txt", ROUTINE.replace("finds", "computes") + NOTES)
        stale = [
            "bindings/python/native/generated/low_level_routines.cpp",
            "docs/reference/eigen.md",
            "include/shoal/eigen.h",
        ]
        self.assertEqual(
            self.generate(1, "--check"), "".join(f"{name} is stale: run api/generate\n" for name in stale)
        )
        self.assertIn("syev: finds", self.words("include/shoal/eigen.h"))
        self.generate(0)
        self.assertIn("syev: computes", self.words("include/shoal/eigen.h"))

    def test_edited_and_missing_output_is_stale(self) -> None:
        forms = self.root / "src/eigen/generated/syev_forms.c"
        forms.write_bytes(forms.read_bytes().replace(b"fixed(n)", b"fixed(1)"))
        (self.root / "include/shoal/gemm.h").unlink()
        self.assertRegex(self.generate(1, "--check"), r"gemm.h is stale.*\n.*syev_forms.c is stale")

    def test_output_goes_with_its_description(self) -> None:
        (self.root / "api/routines/syev.txt").unlink()
        self.write("src/eigen/syev_api.c", "/* By hand. */\n")
        self.assertIn("syev_forms.c is stale", self.generate(1, "--check"))
        self.generate(0)
        self.assertEqual([path.name for path in self.root.glob("src/eigen/**/*.*")], ["syev_api.c"])
        self.assertFalse((self.root / "docs/reference/eigen.md").exists())
        self.assertNotIn("syev", self.words("docs/reference/README.md"))

    def test_a_file_written_by_hand_is_kept(self) -> None:
        self.write("include/shoal/eigen.h", "/* By hand. */\n")
        self.assertIn("eigen.h is written by hand", self.generate(1))
        self.assertEqual(self.words("include/shoal/eigen.h"), "/* By hand. */")

    def test_a_mistake_is_named_with_its_line(self) -> None:
        for right, wrong, message in MISTAKES:
            with self.subTest(message):
                self.write("api/routines/syev.txt", (ROUTINE + NOTES).replace(right, wrong))
                expected = f"api/routines/syev.txt:{message}"
                self.assertEqual(self.generate(1)[: len(expected)], expected)


if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        print("Skipped: api/generate needs Python 3.10.")
        sys.exit(SKIPPED)
    unittest.main()
