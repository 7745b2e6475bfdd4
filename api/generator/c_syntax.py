"""The pieces of C that several of the generated files need."""

import re
from collections.abc import Iterable

from generator.arguments import Parameter, Passing
from generator.text import WIDTH, fill, notice


def comment(text: str) -> str:
    first, *rest = text.splitlines()
    lines = [f"/* {first}", *(f" * {line}".rstrip() for line in rest)]
    return "\n".join(lines) + (" */" if len(lines[-1]) + 3 <= WIDTH else "\n */")


def preamble(sources: str, summary: str) -> str:
    """The generator does its own layout, so that its output depends on no version of clang-format."""
    return "\n".join([comment(notice(sources)), "/* clang-format off */", "", comment(summary)])


def guarded(guard: str, body: str) -> str:
    return f"#ifndef {guard}\n#define {guard}\n\n{body}\n\n#endif"


def declaration(parameter: Parameter, type_name: str) -> str:
    if parameter.passing is Passing.VALUE:
        return f"{type_name} {parameter.name}"
    stars = "*const *" if parameter.passing is Passing.POINTERS else "*"
    return f"{'' if parameter.is_written else 'const '}{type_name} {stars}{parameter.name}"


def signature(start: str, declarations: list[str], end: str) -> str:
    return "\n".join(fill(f"{start}(", declarations, f"){end}"))


def whole_numbers(c_headers: Iterable[str]) -> list[tuple[str, str]]:
    """Each enumerator and macro that a header gives a whole number, with that number."""
    code = re.sub(r"/\*.*?\*/", "", "\n".join(c_headers), flags=re.DOTALL)
    return re.findall(r"\b(SHOAL_\w+)(?:\s*=\s*| +)(-?\d+) *[,}\n]", code)
