"""Writes the manual's reference: a page for each header, and their index."""

import re
from collections.abc import Iterable, Sequence

from generator import c_syntax
from generator.arguments import (
    GRID,
    VBATCHED,
    Argument,
    Cells,
    Each,
    Flat,
    Form,
    Length,
    Matrix,
    Operand,
    Option,
    Size,
    Value,
    Vector,
)
from generator.descriptions import DescriptionError
from generator.model import PRECISIONS, Header, Routine
from generator.notes import usual_notes
from generator.text import notice, paragraphs

DOUBLE = next(each for each in PRECISIONS if each.letter == "d")
ACCESSES = {"in": "read", "out": "written", "inout": "read and written"}
KINDS: dict[type[Argument], str] = {
    Size: "Size",
    Length: "Length of a line",
    Value: "Number",
    Matrix: "Matrix",
    Vector: "Vector",
    Cells: "Line of packed entries",
    Flat: "Flat array",
    Each: "One entry for each block",
}

INDEX_OPENING = """\
# Reference

These pages give the contract, the arguments and the prototypes of every dense, band and line routine.
[Interface](../interface.md) has the rules that they share, and the [manual's index](../README.md) leads
from a task to a routine and to the sparse calls."""

INDEX_CLOSING = """\
## Reading an entry

Prototypes are shown in double precision. For another precision, change the letter after `shoal_` and the
type of the numbers. An argument that is marked *real* has the real type of its precision.

{precisions}

| Notation | Meaning |
|---|---|
| op(A) | A, its transpose or its conjugate transpose, as the `trans` option says |
| A^T, A^H | The transpose and the conjugate transpose |
| Flat array | One array for the whole batch in every form. Block i's part starts at `ipiv + i * ldipiv`. |
| Residual ratio | The residual of a result, over what rounding alone would explain |
| Bad size | A size or leading dimension that makes a `_vbatched` call [skip its block]({sizes}) |"""


def escaped(text: str) -> str:
    """Plain text on one line. An underscore inside a word, as in max_n, is not markup."""
    return re.sub(r"([\\`*|<\[]|\b_)", r"\\\1", " ".join(text.split()))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    heading, *body = (f"| {' | '.join(cells)} |" for cells in (headings, *rows))
    return "\n".join([heading, "|---" * len(headings) + "|", *body])


def fenced(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```" if text else ""


def page(sources: str, *parts: str) -> str:
    return paragraphs(f"<!-- {notice(sources)} -->", *parts)


def split_contract(routine: Routine) -> tuple[list[str], dict[str, str]]:
    """Its paragraphs as Markdown, and what its hanging entries say about each argument."""
    name = "|".join(each.name for each in routine.arguments)
    entry = re.compile(rf"^((?:{name})(?:, (?:{name}))*)  +(.*(?:\n +.*)*)", re.MULTILINE)
    notes = {each: note for names, note in entry.findall(routine.contract) for each in names.split(", ")}
    parts = [part.strip("\n") for part in entry.sub("", routine.contract).split("\n\n") if part.strip()]
    return [fenced("text", part) if part[0] == " " else escaped(part) for part in parts], notes


def role(argument: Argument) -> str:
    if isinstance(argument, Option):
        return f"Option, a `{argument.enum}`"
    words = [KINDS[type(argument)]]
    if argument.element != "scalar":
        words.append({"int": "`int`", "real": "real"}[argument.element])
    if isinstance(argument, Operand):
        words.append(ACCESSES[argument.access])
    return ", ".join([*words, "optional"] if argument.optional else words)


def argument_table(routine: Routine, contract_notes: dict[str, str]) -> str:
    notes = usual_notes(routine) | dict(routine.notes) | contract_notes
    for each in routine.arguments:
        if each.name not in notes:
            raise DescriptionError(f"api/routines/{routine.name}.txt: {each.name} needs a line in `notes:`")
    rows = [(f"`{each.name}`", role(each), escaped(notes[each.name])) for each in routine.arguments]
    return table(("Argument", "Role", "Notes"), rows)


def prototype(routine: Routine, form: Form) -> str:
    parameters = [c_syntax.declaration(each, DOUBLE.resolve(each.type)) for each in routine.parameters(form)]
    return c_syntax.signature(f"shoal_status {routine.symbol(DOUBLE, form)}", parameters, ";")


def bad_sizes(routine: Routine) -> str:
    if all(each.name != "info" for each in routine.arguments):
        return ""
    sizes = {each.name for each in routine.arguments if isinstance(each, Size)}
    sizes |= {each.ld for each in routine.arguments if isinstance(each, Matrix)}
    numbered = enumerate(routine.parameters(VBATCHED), 1)
    values = ", ".join(f"−{position} `{each.name}`" for position, each in numbered if each.name in sizes)
    return f"In `_vbatched`, a bad size gives this `info`: {values}."


def grid_note(routine: Routine) -> str:
    if GRID not in routine.forms:
        return ""
    return (
        "`_grid` solves every line along `axis` of a grid that has `rank` axes of those `sizes`. "
        "Each array of steps has the distance between neighbours along each axis. "
        "[Grids](../lines.md#along-any-axis-of-a-grid) has an example."
    )


def section(routine: Routine) -> str:
    prose, notes = split_contract(routine)
    prototypes = fenced("c", "\n".join(prototype(routine, form) for form in routine.forms))
    table = argument_table(routine, notes)
    return paragraphs(f"## {routine.name}", *prose, table, prototypes, grid_note(routine), bad_sizes(routine))


def links(routines: list[Routine], file: str = "") -> str:
    names = [(name, each) for each in routines for name in dict.fromkeys((each.name, each.complex_name))]
    return ", ".join(f"[{name}]({file}#{each.name})" for name, each in names)


def header_page(header: Header, routines: list[Routine]) -> str:
    return page(
        f"api/headers/{header.name}.txt and api/routines/",
        f"# {header.name}.h",
        escaped(header.summary),
        f"[The header](../../include/shoal/{header.name}.h) declares {links(routines)}. "
        "The [index](README.md#reading-an-entry) explains the notation.",
        fenced("c", header.declarations),
        *map(section, routines),
    )


def index_page(by_header: dict[Header, list[Routine]]) -> str:
    rows = [
        (
            f"[{header.name}.h]({header.name}.md)",
            escaped(header.summary).partition(". ")[0].rstrip("."),
            links(routines, f"{header.name}.md"),
        )
        for header, routines in by_header.items()
    ]
    types = [(f"`{each.letter}`", f"`{each.scalar}`", f"`{each.real}`") for each in PRECISIONS]
    closing = INDEX_CLOSING.format(
        precisions=table(("Letter", "Numbers", "Real type"), types), sizes="../interface.md#variable-sizes"
    )
    return page("api/", INDEX_OPENING, table(("Header", "Subject", "Routines"), rows), closing)


def files(routines: list[Routine]) -> dict[str, str]:
    """By their names in the reference's folder."""
    by_header: dict[Header, list[Routine]] = {}
    for routine in routines:
        by_header.setdefault(routine.header, []).append(routine)
    pages = {f"{header.name}.md": header_page(header, members) for header, members in by_header.items()}
    return pages | {"README.md": index_page(by_header)}
