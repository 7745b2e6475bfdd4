"""Reads api/headers/ and api/routines/, and says where a description is wrong."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from generator.arguments import KINDS, Argument, Size
from generator.model import Header, Routine
from generator.text import WIDTH

NAME = r"[A-Za-z][A-Za-z0-9_]*"

# Each member of an Argument that a description can set: the word that does so, and how to speak of it.
WORDS = {
    "access": (r"(in|out|inout)", "in, out or inout"),
    "element": (r"(int|real)", "int or real"),
    "optional": (r"(optional)", "optional"),
    "enum": (r"(shoal_\w+)", "an enum such as shoal_trans"),
    "field": (rf"field=({NAME})", "field=NAME"),
    "suffix": (rf"suffix=({NAME})", "suffix=NAME"),
    "entries": (rf"entries=({NAME}(?:\*{NAME})?)", "entries=SIZE or entries=SIZE*SIZE"),
}


class DescriptionError(Exception):
    pass


@dataclass(frozen=True)
class Line:
    path: Path
    number: int
    text: str

    def refuse(self, message: str) -> NoReturn:
        raise DescriptionError(f"{self.path}:{self.number}: {message}")


class Description:
    """A file of entries. Each is `key: value`, or `key:` above indented lines."""

    def __init__(self, path: Path, keys: Iterable[str]) -> None:
        self.top = Line(path, 1, "")
        self.entries: dict[str, list[Line]] = {}
        if not re.fullmatch(r"[a-z][a-z0-9_]*", path.stem):
            self.top.refuse("the file's name must be a C name in lower case")
        entry = None
        for number, text in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            line = Line(path, number, text.rstrip())
            key, colon, value = line.text.partition(":")
            if len(line.text) > WIDTH:
                line.refuse(f"the line is longer than {WIDTH} columns")
            if not line.text or line.text[0].isspace():
                if entry is not None:
                    entry.append(line)
                elif line.text:
                    line.refuse("an indented line must follow a key")
            elif not colon or key not in keys:
                line.refuse(f"expected one of {', '.join(f'`{each}:`' for each in keys)}")
            elif key in self.entries:
                line.refuse(f"`{key}:` comes twice")
            else:
                entry = self.entries[key] = [Line(path, number, value)]

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def refuse(self, key: str, message: str) -> NoReturn:
        self.entries[key][0].refuse(message)

    def lines(self, key: str) -> list[Line]:
        """Those that are not blank."""
        if key not in self:
            self.top.refuse(f"`{key}:` is missing")
        lines = [line for line in self.entries[key] if line.text]
        return lines or self.refuse(key, f"`{key}:` is empty")

    def name(self, key: str) -> str:
        name = " ".join(line.text for line in self.lines(key)).strip()
        return name if re.fullmatch(NAME, name) else self.refuse(key, f"`{key}:` takes one name")

    def names(self, key: str) -> tuple[str, ...]:
        names = tuple(name for line in self.lines(key) for name in line.text.split())
        if not all(re.fullmatch(NAME, name) for name in names):
            self.refuse(key, f"`{key}:` takes names with spaces between them")
        return names

    def text(self, key: str) -> str:
        return textwrap.dedent("\n".join(line.text for line in self.entries[key])).strip()

    def comment(self, key: str) -> str:
        for line in self.lines(key):
            if "/*" in line.text or "*/" in line.text:
                line.refuse(f"`{key}:` becomes a C comment, so it cannot hold one")
        return self.text(key)


def read_argument(line: Line) -> Argument:
    name, *words = line.text.split()
    if not re.fullmatch(NAME, name) or not words or words[0] not in KINDS:
        line.refuse(f"expected a name and then its kind, one of {', '.join(KINDS)}")
    kind_name = words.pop(0)
    kind = KINDS[kind_name]
    allowed = {member: WORDS[member] for member in WORDS if member in kind.takes}
    given: dict[str, str] = {}
    for word in words:
        matches = {member: re.fullmatch(pattern, word) for member, (pattern, _) in allowed.items()}
        found = {member: match[1] for member, match in matches.items() if match}
        if not found:
            choices = "; ".join(phrase for _, phrase in allowed.values())
            line.refuse(f"`{word}` does not go with `{kind_name}`, which takes: {choices}")
        if found.keys() & given.keys():
            line.refuse(f"`{word}` repeats or contradicts an earlier word")
        given |= found
    for member in sorted(kind.needs - given.keys()):
        line.refuse(f"{name} needs {WORDS[member][1]}")
    return kind(
        name,
        field=given.get("field", name.lower()),
        suffix=given.get("suffix", name.lower()),
        element=given.get("element", "scalar"),
        enum=given.get("enum", ""),
        access=given.get("access", "in"),
        optional="optional" in given,
        entries=given.get("entries", "1"),
    )


def read_arguments(description: Description) -> tuple[Argument, ...]:
    arguments = tuple(read_argument(line) for line in description.lines("arguments"))
    if not any(isinstance(argument, Size) for argument in arguments):
        description.refuse("arguments", "a routine needs a size")
    return arguments


def read_notes(description: Description, arguments: tuple[Argument, ...]) -> tuple[tuple[str, str], ...]:
    notes = []
    for line in description.lines("notes") if "notes" in description else ():
        name, _, note = line.text.strip().partition(" ")
        if not note or all(each.name != name for each in arguments):
            line.refuse("expected an argument's name and then its note")
        notes.append((name, note))
    return tuple(notes)


def check_names_differ(description: Description, routine: Routine) -> None:
    for form in routine.forms:
        names = [parameter.name.lower() for parameter in routine.parameters(form)]
        for name in names:
            if names.count(name) > 1:
                message = f"_{form.name} would have two arguments named {name}, since Fortran ignores case"
                description.refuse("arguments", message)


def read_header(path: Path) -> Header:
    description = Description(path, ("family", "summary", "declarations"))
    declarations = description.text("declarations") if "declarations" in description else ""
    return Header(path.stem, description.name("family"), description.comment("summary"), declarations)


def takes_steps(description: Description) -> bool:
    if "steps" in description and description.name("steps") != "kernels":
        description.refuse("steps", "`steps:` can only be `kernels`")
    return "steps" in description


def read_routine(name: str, descriptions: dict[str, Description], headers: dict[str, Header]) -> Routine:
    description = descriptions[name]
    header = description.name("header")
    if header not in headers:
        description.refuse("header", f"there is no api/headers/{header}.txt")
    front_end = name
    is_variant = "variant of" in description or ("sets" in description and "arguments" not in description)
    flags = description.names("sets") if is_variant or "sets" in description else ()
    if is_variant:
        front_end = description.name("variant of")
        if "arguments" in description:
            description.refuse("arguments", f"a variant has the arguments of {front_end}")
        if front_end not in descriptions or "arguments" not in descriptions[front_end]:
            description.refuse("variant of", f"no api/routines/{front_end}.txt lists arguments")
    arguments = read_arguments(descriptions[front_end])
    routine = Routine(
        name,
        complex_name=description.name("complex name") if "complex name" in description else name,
        header=headers[header],
        arguments=arguments,
        contract=description.comment("contract"),
        notes=read_notes(description, arguments),
        front_end=front_end,
        flags=flags,
        takes_steps=takes_steps(description),
    )
    check_names_differ(descriptions[front_end], routine)
    return routine


def read_routines(api: Path) -> list[Routine]:
    """Header by header. A header's namesake leads, and its other routines follow by name."""
    keys = ("header", "complex name", "variant of", "sets", "steps", "arguments", "contract", "notes")
    headers = {path.stem: read_header(path) for path in sorted(api.glob("headers/*.txt"))}
    descriptions = {path.stem: Description(path, keys) for path in sorted(api.glob("routines/*.txt"))}
    routines = [read_routine(name, descriptions, headers) for name in descriptions]
    return sorted(routines, key=lambda each: (each.header.name, each.name != each.header.name, each.name))
