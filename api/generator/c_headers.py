"""Writes the public headers: contracts, prototypes and input macros."""

import textwrap

from generator import c_syntax
from generator.arguments import Form, Parameter, Passing
from generator.model import PRECISIONS, Header, Precision, Routine
from generator.text import WIDTH, fill, paragraphs


def prototype(routine: Routine, precision: Precision, form: Form) -> str:
    parameters = [
        c_syntax.declaration(each, precision.resolve(each.type)) for each in routine.parameters(form)
    ]
    return c_syntax.signature(f"SHOAL_API shoal_status {routine.symbol(precision, form)}", parameters, ";")


def prototypes(routine: Routine) -> str:
    forms = ["\n".join(prototype(routine, each, form) for each in PRECISIONS) for form in routine.forms]
    return f"{c_syntax.comment(routine.contract)}\n{paragraphs(*forms)}"


def is_input_pointers(parameter: Parameter) -> bool:
    return parameter.passing is Passing.POINTERS and not parameter.is_written


def input_macro(routine: Routine, precision: Precision, form: Form) -> list[str]:
    """The lines of the macro that types.h explains, if the function needs one."""
    named = routine.parameters(form)
    while named and not is_input_pointers(named[-1]):
        named.pop()
    if not named:
        return []
    symbol = routine.symbol(precision, form)
    passed = [
        f"SHOAL_INPUTS({precision.resolve(each.type)}, {each.name})" if is_input_pointers(each) else each.name
        for each in named
    ]
    *continued, last = [
        *fill(f"#define {symbol}(", [*(each.name for each in named), "..."], ")", margin=2),
        *fill(f"    {symbol}(", [*passed, "__VA_ARGS__"], ")", margin=2),
    ]
    return [*(line.ljust(WIDTH - 1) + "\\" for line in continued), last]


def input_macros(routines: list[Routine]) -> str:
    lines = [
        line
        for routine in routines
        for form in routine.forms
        for precision in PRECISIONS
        for line in input_macro(routine, precision, form)
    ]
    return "\n".join(["#ifdef SHOAL_INPUTS", *lines, "#endif"]) if lines else ""


def header_file(header: Header, routines: list[Routine]) -> str:
    summary = textwrap.fill(f"{header.summary} shoal.h describes the forms.", WIDTH - 3)
    body = paragraphs(
        "#include <shoal/queue.h>", header.declarations, *map(prototypes, routines), input_macros(routines)
    )
    preamble = c_syntax.preamble(f"api/headers/{header.name}.txt and api/routines/", summary)
    return f"{preamble}\n{c_syntax.guarded(f'SHOAL_{header.name.upper()}_H', body)}"


def dense_file(headers: list[Header]) -> str:
    includes = "\n".join(f"#include <shoal/{header.name}.h>" for header in headers)
    preamble = c_syntax.preamble(
        "api/headers/", "The headers of all the dense routines. shoal.h includes this."
    )
    return f"{preamble}\n{c_syntax.guarded('SHOAL_DENSE_H', includes)}"


def files(routines: list[Routine]) -> dict[str, str]:
    """By their names in the folder of public headers."""
    headers = list(dict.fromkeys(routine.header for routine in routines))
    return {"dense.h": dense_file(headers)} | {
        f"{header.name}.h": header_file(header, [each for each in routines if each.header == header])
        for header in headers
    }
