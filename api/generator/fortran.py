"""Writes the Fortran module's constants and its interfaces to the dense routines."""

from collections.abc import Iterable

from generator.arguments import Form, Parameter, Passing
from generator.c_syntax import whole_numbers
from generator.model import PRECISIONS, Precision, Routine
from generator.text import fill, notice, paragraphs

# Any other type is an enum.
TYPES = {
    "shoal_queue": "type(c_ptr)",
    "int": "integer(c_int)",
    "int64_t": "integer(c_int64_t)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "shoal_complex_float": "complex(c_float_complex)",
    "shoal_complex_double": "complex(c_double_complex)",
}


def constants(c_headers: Iterable[str]) -> str:
    return "\n".join(
        f"integer(c_int), parameter :: {name} = {value}" for name, value in whole_numbers(c_headers)
    )


def statement(opening: str, items: list[str], closing: str = "") -> str:
    return " &\n".join(fill(opening, items, closing, indent=6, margin=2))


def attributes(parameter: Parameter, precision: Precision) -> str:
    element = TYPES.get(precision.resolve(parameter.type), TYPES["int"])
    optional = ", optional" if parameter.is_optional else ""
    if parameter.passing is Passing.VALUE:
        return f"{element}, value"
    if parameter.passing is Passing.POINTERS:
        # `target` tells the compiler that the call reaches other memory through this array.
        return f"type(c_ptr), intent(in), target{optional}"
    # A refused call writes nothing, so no output is intent(out).
    return f"{element}, intent({'inout' if parameter.is_written else 'in'}){optional}"


def interface(routine: Routine, precision: Precision, form: Form) -> str:
    """Functions with equal arguments cannot share an abstract interface: gfortran 12 drops `value` from the
    second call of a function that a procedure statement declares."""
    parameters = routine.parameters(form)
    alike: dict[str, list[str]] = {}
    for each in parameters:
        shape = "" if each.passing is Passing.VALUE else "(*)"
        alike.setdefault(attributes(each, precision), []).append(each.name.lower() + shape)
    opening = f"  integer(c_int) function {routine.symbol(precision, form)}("
    return "\n".join(
        [
            statement(opening, [each.name.lower() for each in parameters], ") bind(c)"),
            "    import",
            *(statement(f"    {shared} :: ", names) for shared, names in alike.items()),
            "  end function",
        ]
    )


def files(routines: list[Routine], c_headers: Iterable[str]) -> dict[str, str]:
    """By their names in the module's folder."""
    interfaces = [
        interface(routine, precision, form)
        for routine in routines
        for form in routine.forms
        for precision in PRECISIONS
    ]
    text = paragraphs(
        f"! {notice('api/routines/ and the C headers')}",
        "! The constants and dense routines of the module `shoal`. The C headers hold the contracts.",
        constants(c_headers),
        f"interface\n{paragraphs(*interfaces)}\nend interface",
    )
    return {"shoal_routines.inc": text}
