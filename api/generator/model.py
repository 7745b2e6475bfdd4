"""Routines, headers and precisions, as the writers of each language see them."""

from dataclasses import dataclass
from itertools import groupby

from generator.arguments import FORMS, GRID, STEPPED, Argument, Form, Length, Matrix, Parameter


@dataclass(frozen=True)
class Precision:
    letter: str
    scalar: str
    real: str

    def resolve(self, type_name: str) -> str:
        return {"scalar": self.scalar, "real": self.real}.get(type_name, type_name)


PRECISIONS = (
    Precision("s", "float", "float"),
    Precision("d", "double", "double"),
    Precision("c", "shoal_complex_float", "float"),
    Precision("z", "shoal_complex_double", "double"),
)


@dataclass(frozen=True)
class Header:
    name: str
    family: str  # the folder of src/ that implements its routines
    summary: str
    declarations: str


@dataclass(frozen=True)
class Routine:
    name: str
    complex_name: str
    header: Header
    arguments: tuple[Argument, ...]
    contract: str
    notes: tuple[tuple[str, str], ...]  # an argument's name, and what only the reference says of it
    front_end: str  # the routine whose problem struct and front end serve it: itself, unless it is a variant
    flags: tuple[str, ...]  # for a variant, the fields of that struct that it sets to true
    takes_steps: bool  # whether its GPU back end has kernels that do

    @property
    def forms(self) -> tuple[Form, ...]:
        kinds = {type(each) for each in self.arguments}
        return (*FORMS, *(form for kind, form in ((Length, GRID), (Matrix, STEPPED)) if kind in kinds))

    def symbol(self, precision: Precision, form: Form) -> str:
        name = self.name if precision.scalar == precision.real else self.complex_name
        return f"shoal_{precision.letter}{name}_{form.name}"

    def parameters(self, form: Form) -> list[Parameter]:
        parameters = [Parameter("queue", "shoal_queue")]
        for _, members in groupby(self.arguments, lambda argument: argument.group):
            group = list(members)
            parameters += [each for argument in group for each in argument.parameters(form)]
            parameters += dict.fromkeys(each for argument in group for each in argument.companions(form))
        return parameters if form.on_grid else [*parameters, Parameter("batch", "int64_t")]
