"""Writes the Python package's low-level bindings, their stub, and the routines that its operations call."""

import json
from collections.abc import Iterable

from generator.arguments import Form, Parameter, Passing
from generator.c_syntax import whole_numbers
from generator.model import PRECISIONS, Precision, Routine
from generator.text import fill, notice, paragraphs

SOURCES = "api/routines/ and the C headers"
NUMBERS = {
    "float": "float",
    "double": "float",
    "shoal_complex_float": "complex",
    "shoal_complex_double": "complex",
}

STUB_OPENING = """\
from typing import Any, Protocol, TypeAlias

class _Array(Protocol):
    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...

_Pointer: TypeAlias = _Array | int | None

class Queue:
    @staticmethod
    def host(threads: int = 0) -> Queue: ...
    @staticmethod
    def cuda(device: int = 0, stream: int = 0) -> Queue: ...
    def sync(self) -> None: ...

def gttrf_length(n: int, /) -> int: ...
def gttrf_periodic_length(n: int, /) -> int: ...
def gptrf_length(n: int, /) -> int: ...
def gptrf_periodic_length(n: int, /) -> int: ...
def bttrf_length(rows: int, b: int, /) -> int: ...
def bttrf_periodic_length(rows: int, b: int, /) -> int: ..."""


def short(name: str) -> str:
    return name.removeprefix("shoal_").removeprefix("SHOAL_")


def cpp_file(opening: str, body: str) -> str:
    heading = f"// {notice(SOURCES)}\n// clang-format off"
    return paragraphs(heading, opening, "namespace shoal::python {", body, "} // namespace shoal::python")


def in_every_precision(routine: Routine, form: Form) -> str:
    symbols = [routine.symbol(precision, form) for precision in PRECISIONS]
    return "\n".join(fill("inline constexpr Routine<", symbols, f"> {routine.name}_{form.name};", indent=4))


def contract(routine: Routine) -> str:
    lines = "\n".join(f"    {json.dumps(line + chr(10))}" for line in routine.contract.splitlines())
    return f"const char *const about_{routine.name} =\n{lines};"


def entries(routine: Routine, form: Form) -> str:
    names = " ".join(each.name for each in routine.parameters(form))
    symbols = [routine.symbol(precision, form) for precision in PRECISIONS]
    added = [
        f'    all.push_back(routine("{short(each)}", {each}, names, about_{routine.name}));'
        for each in symbols
    ]
    return "\n".join([f'    names = "{names}";', *added])


def annotation(parameter: Parameter, precision: Precision) -> str:
    if parameter.passing is not Passing.VALUE:
        return "_Pointer"
    return (
        "Queue" if parameter.type == "shoal_queue" else NUMBERS.get(precision.resolve(parameter.type), "int")
    )


def stub(routine: Routine, precision: Precision, form: Form) -> str:
    parameters = [f"{each.name}: {annotation(each, precision)}" for each in routine.parameters(form)]
    return "\n".join(
        fill(f"def {short(routine.symbol(precision, form))}(", parameters, ") -> None: ...", indent=4)
    )


def files(routines: list[Routine], c_headers: Iterable[str]) -> dict[str, str]:
    """By their paths in the package's folder."""
    calls = [(routine, form) for routine in routines for form in routine.forms]
    constants = [name for name, _ in whole_numbers(c_headers)]
    table = paragraphs(
        *map(contract, routines),
        "std::vector<LowLevelRoutine> low_level_routines() {\n"
        "    std::vector<LowLevelRoutine> all;\n    const char *names = nullptr;\n"
        + "\n".join(entries(routine, form) for routine, form in calls)
        + "\n    return all;\n}",
        "std::vector<std::pair<const char *, int>> low_level_constants() {\n    return {\n"
        + "".join(f'        {{"{short(name)}", {name}}},\n' for name in constants)
        + "    };\n}",
    )
    by_strides = [in_every_precision(routine, form) for routine, form in calls if not form.by_pointers]
    return {
        "native/generated/routines.hpp": cpp_file(
            '#pragma once\n\n#include "precision.hpp"', "\n".join(by_strides)
        ),
        "native/generated/low_level_routines.cpp": cpp_file('#include "low_level.hpp"', table),
        "shoal/lowlevel.pyi": paragraphs(
            f"# {notice(SOURCES)}",
            STUB_OPENING,
            "\n".join(f"{short(name)}: int" for name in constants),
            "\n".join(stub(routine, precision, form) for routine, form in calls for precision in PRECISIONS),
        ),
    }
