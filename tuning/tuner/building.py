"""Compiling the candidates, and linking them into shoal-trials. None of it needs a GPU."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from tuner.cards import TuneError
from tuner.plan import ROUTINES, Contest, candidate_name

ROOT = Path(__file__).resolve().parents[2]
ROWS_IN_A_FILE = 12  # reading the headers takes as long as compiling several kernels

CANDIDATE = """
extern "C" [[gnu::visibility("default")]] bool
shoal_candidate_{name}(const routine_call *call, tuned_routine routine, const void *problem,
                       shoal_status *status) {{
    using namespace shoal::tuning;
    using Table = shoal::SizeClasses<{template}<1, {last}, {row}>>;
    return run_first<scalar>(Table{{}}, call, routine, problem, *status);
}}
"""


@dataclass(frozen=True)
class Candidate:
    precision: str
    routine: str
    row: str
    last: int  # the largest size that it is timed on

    @property
    def name(self) -> str:
        return candidate_name(self.precision, self.routine, self.row)


def run_quietly(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise TuneError(f"{shlex.join(command[:4])} ... failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")


def configure(build: Path, architecture: int | None, objects: list[Path]) -> None:
    """An architecture of None leaves the choice to the build, which takes this machine's GPUs."""
    options = ["-DSHOAL_CUDA=ON", "-DSHOAL_BUILD_TOOLS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    if not (build / "CMakeCache.txt").exists():
        options += ["-GNinja", "-DSHOAL_BUILD_TESTS=OFF"]
        options += [f"-DSHOAL_{part}=OFF" for part in ("PETSC", "SUNDIALS", "FORTRAN")]
    if architecture:
        options.append(f"-DCMAKE_CUDA_ARCHITECTURES={architecture}")
    options.append(f"-DSHOAL_CANDIDATES={';'.join(map(str, objects))}")
    run_quietly(["cmake", "-S", str(ROOT), "-B", str(build), *options])


def link_trials(build: Path, architecture: int | None, objects: list[Path], program: Path) -> None:
    configure(build, architecture, objects)
    try:
        run_quietly(["cmake", "--build", str(build), "--target", "shoal-trials", "-j", str(os.cpu_count())])
        shutil.copy(build / "bin" / "shoal-trials", program)
    finally:
        # The objects may go, and the build must not then depend on them.
        configure(build, architecture, [])


def kernel_flags(build: Path, precision: str, architecture: int) -> list[str]:
    """The library's own command for a kernel, but without PTX, which would double the program's size."""
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    wanted = f"shoal_{precision}.dir/gemm/gemm_cuda.cu.o"
    words = shlex.split(next(entry["command"] for entry in entries if wanted in entry["command"]))
    kept = [word for word in words[: words.index("-c")] if not word.startswith("--generate-code")]
    return [*kept, f"--generate-code=arch=compute_{architecture},code=sm_{architecture}"]


def compile_group(flags: list[str], folder: Path, group: list[Candidate]) -> list[Path]:
    """A group that fails is halved, so that a row which breaks a kernel's conditions costs only itself."""
    routine = ROUTINES[group[0].routine]
    source = folder / f"{routine.name}-{group[0].name}-{len(group)}.cu"
    functions = (
        CANDIDATE.format(name=one.name, template=routine.template, last=one.last, row=one.row)
        for one in group
    )
    source.write_text(f'#include "{routine.header}"\n' + "".join(functions), encoding="utf-8")
    result = source.with_suffix(".o")
    try:
        run_quietly([*flags, "-c", str(source), "-o", str(result)])
    except TuneError as error:
        if len(group) > 1:
            half = len(group) // 2
            return compile_group(flags, folder, group[:half]) + compile_group(flags, folder, group[half:])
        source.with_suffix(".log").write_text(str(error), encoding="utf-8")
        print(f"Left out {group[0].row}: see {source.with_suffix('.log')}", file=sys.stderr)
        return []
    return [result]


def groups_of(contests: list[Contest]) -> list[list[Candidate]]:
    largest: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for contest in sorted(contests, key=lambda contest: contest.last):
        largest[contest.precision, contest.routine].update(dict.fromkeys(contest.rows, contest.last))
    groups = []
    for (precision, routine), rows in largest.items():
        listed = [Candidate(precision, routine, row, last) for row, last in rows.items()]
        groups += [listed[i : i + ROWS_IN_A_FILE] for i in range(0, len(listed), ROWS_IN_A_FILE)]
    return groups


def compile_candidates(build: Path, architecture: int, contests: list[Contest], folder: Path) -> list[Path]:
    configure(build, architecture, [])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    groups = groups_of(contests)
    flags = {letter: kernel_flags(build, letter, architecture) for letter in {c.precision for c in contests}}
    print(f"Compiling {sum(map(len, groups))} candidates", file=sys.stderr)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda group: compile_group(flags[group[0].precision], folder, group), groups)
        objects = [path for paths in results for path in paths]
    if not objects:
        raise TuneError(f"no candidate compiled; the logs are in {folder}")
    return objects
