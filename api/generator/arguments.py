"""The kinds of argument, and the C parameters that each becomes in each form."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar


@dataclass(frozen=True)
class Form:
    name: str
    by_pointers: bool = False
    sizes_vary: bool = False
    on_grid: bool = False
    has_steps: bool = False


VBATCHED = Form("vbatched", by_pointers=True, sizes_vary=True)
FORMS = (Form("batched", by_pointers=True), Form("strided"), VBATCHED)
GRID = Form("grid", on_grid=True)  # only for a routine with a `length`
STEPPED = Form("stepped", has_steps=True)  # only for a routine with a `matrix`


class Passing(Enum):
    VALUE = auto()
    ARRAY = auto()
    POINTERS = auto()  # an array with a pointer to each block


@dataclass(frozen=True)
class Parameter:
    """One entry of a prototype. Its type is a C type, or `scalar` or `real`, which a precision resolves."""

    name: str
    type: str
    passing: Passing = Passing.VALUE
    is_written: bool = False
    is_optional: bool = False


def size_parameter(name: str, form: Form) -> Parameter:
    if form.sizes_vary:
        return Parameter(name, "int", Passing.ARRAY, is_optional=True)
    return Parameter(name, "int")


@dataclass(frozen=True)
class Argument(ABC):
    """One line of a description's `arguments`."""

    takes: ClassVar[set[str]] = {"field"}  # the members below that a description may set for this kind
    needs: ClassVar[set[str]] = set()  # and those that it must

    name: str
    field: str  # of the problem struct
    suffix: str  # "a", as in lda, inca and stridea
    element: str = "scalar"
    enum: str = ""
    access: str = "in"
    optional: bool = False
    entries: str = "1"  # at each point of a grid, as a product of sizes

    @abstractmethod
    def parameter(self, form: Form) -> Parameter:
        """The parameter that has the argument's own name."""

    def parameters(self, form: Form) -> list[Parameter]:
        """What stands in the argument's place."""
        return [self.parameter(form)]

    def companions(self, form: Form) -> list[Parameter]:
        """The parameters that come with it. Neighbours in one group have theirs after the last of them."""
        return []

    @property
    def group(self) -> str:
        return self.suffix

    def descriptor(self, form: Form) -> str:
        """The C initialiser of its field."""
        return self.name


class Option(Argument):
    takes = {"field", "enum"}
    needs = {"enum"}

    def parameter(self, form: Form) -> Parameter:
        return Parameter(self.name, self.enum)


class Value(Argument):
    takes = {"field", "element"}

    def parameter(self, form: Form) -> Parameter:
        return Parameter(self.name, self.element)

    def descriptor(self, form: Form) -> str:
        return self.name if self.element == "int" else f"pack_scalar({self.name})"


class Size(Argument):
    def parameter(self, form: Form) -> Parameter:
        return size_parameter(self.name, form)

    def companions(self, form: Form) -> list[Parameter]:
        return [Parameter(f"max_{self.name}", "int")] if form.sizes_vary else []

    @property
    def group(self) -> str:
        return "the sizes"

    def descriptor(self, form: Form) -> str:
        return f"varying({self.name}, max_{self.name})" if form.sizes_vary else f"fixed({self.name})"


class Length(Size):
    """The size that counts the points of a line. A grid and its axis can take its place."""

    def parameters(self, form: Form) -> list[Parameter]:
        grid = [Parameter("rank", "int"), Parameter("sizes", "int", Passing.ARRAY), Parameter("axis", "int")]
        return grid if form.on_grid else super().parameters(form)


class Operand(Argument):
    """Elements in the queue's memory."""

    takes = {"field", "suffix", "element", "access", "optional"}
    needs = {"access"}
    address_member: ClassVar[str] = ""  # leads from its field to the address that the caller passed

    @property
    def is_written(self) -> bool:
        return self.access != "in"

    def parameter(self, form: Form) -> Parameter:
        return Parameter(self.name, self.element, Passing.ARRAY, self.is_written, self.optional)


class Each(Operand):
    """One entry for each block, like info."""


class Flat(Operand):
    """In every form one array with a step from block to block, like ipiv."""

    address_member = ".base"

    def companions(self, form: Form) -> list[Parameter]:
        return [Parameter(f"ld{self.suffix}", "int64_t")]

    def descriptor(self, form: Form) -> str:
        return f"by_stride({self.name}, ld{self.suffix})"


class Blocks(Operand):
    """An operand whose blocks are found by pointers or by a stride, as the form says."""

    address_member = ".starts.base"

    def parameter(self, form: Form) -> Parameter:
        passing = Passing.POINTERS if form.by_pointers else Passing.ARRAY
        return Parameter(self.name, self.element, passing, self.is_written, self.optional)

    def companions(self, form: Form) -> list[Parameter]:
        if form.on_grid:
            return [Parameter(f"steps{self.suffix}", "int64_t", Passing.ARRAY)]
        return [] if form.by_pointers else [Parameter(f"stride{self.suffix}", "int64_t")]

    def descriptor(self, form: Form) -> str:
        if form.by_pointers:
            return f"by_pointers({self.name})"
        return f"by_stride({self.name}, stride{self.suffix})"


class Matrix(Blocks):
    @property
    def ld(self) -> str:
        return f"ld{self.suffix}"

    @property
    def steps(self) -> tuple[str, str]:
        return f"rowstep{self.suffix}", f"colstep{self.suffix}"

    def companions(self, form: Form) -> list[Parameter]:
        if form.has_steps:
            return [*(Parameter(step, "int64_t") for step in self.steps), *super().companions(form)]
        return [size_parameter(self.ld, form), *super().companions(form)]

    def descriptor(self, form: Form) -> str:
        starts = f".starts = {super().descriptor(form)}"
        if form.has_steps:
            return f"{{{starts}, .stepped = STEPS_OF({', '.join(self.steps)})}}"
        ld = f"varying_ld({self.ld})" if form.sizes_vary else f"fixed({self.ld})"
        return f"{{{starts}, .ld = {ld}}}"


class Vector(Blocks):
    def companions(self, form: Form) -> list[Parameter]:
        increment = [] if form.on_grid else [Parameter(f"inc{self.suffix}", "int64_t")]
        return [*increment, *super().companions(form)]

    def descriptor(self, form: Form) -> str:
        return f"{{.starts = {super().descriptor(form)}, .increment = inc{self.suffix}}}"


class Cells(Blocks):
    """A line with several entries at each point. Outside a grid they are packed, and its increment is 0."""

    takes = Blocks.takes | {"entries"}
    needs = Blocks.needs | {"entries"}

    def descriptor(self, form: Form) -> str:
        return f"{{.starts = {super().descriptor(form)}}}"


KINDS: dict[str, type[Argument]] = {
    "option": Option,
    "size": Size,
    "length": Length,
    "value": Value,
    "matrix": Matrix,
    "vector": Vector,
    "cells": Cells,
    "flat": Flat,
    "each": Each,
}
