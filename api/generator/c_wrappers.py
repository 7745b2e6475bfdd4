"""Writes what stands between a prototype and its hand-written front end: the wrapper of each form, and the
names and positions by which the checks speak of the arguments."""

from generator import c_syntax
from generator.arguments import (
    GRID,
    STEPPED,
    VBATCHED,
    Argument,
    Blocks,
    Each,
    Flat,
    Form,
    Length,
    Matrix,
    Operand,
    Size,
)
from generator.model import Routine
from generator.text import paragraphs

CALL = "const routine_call *call"


def is_set_by_grid(argument: Argument, form: Form) -> bool:
    return form.on_grid and isinstance(argument, Blocks | Length)


def grid_operand(operand: Blocks) -> str:
    entries = " * ".join(f"(int64_t){size}" for size in operand.entries.split("*"))
    return (
        f'{{"{operand.name}", "{operand.suffix}", {operand.name}, steps{operand.suffix}, {entries}, '
        f"{str(operand.is_written).lower()}, &problem.{operand.field}}}"
    )


def call_on_grid(routine: Routine, front_end: str) -> list[str]:
    """Statements that turn a grid into lines, for the length of the front end's call."""
    fields = [".rank = rank, .sizes = sizes, .axis = axis", ".element_size = sizeof(scalar)"]
    fields += [".alignment = _Alignof(scalar)", ".batch = &problem.batch", ".info = info"]
    for each in routine.arguments:
        if isinstance(each, Length):
            fields.append(f".length = &problem.{each.field}")
        elif isinstance(each, Flat):
            place = f'"{each.name}", &problem.{each.field}, {str(each.is_written).lower()}'
            fields.append(f".flat = {{{place}, {routine.header.family}_{each.field}_entries, &problem}}")
    operands = [each for each in routine.arguments if isinstance(each, Blocks)]
    fields += [f".operands[{index}] = {grid_operand(each)}" for index, each in enumerate(operands)]
    return [
        "const routine_call *call = THIS_CALL(queue);",
        "grid_call grid = {",
        *(f"    {field}," for field in fields),
        "};",
        "const shoal_status status = shoal_begin_grid(call, &grid);",
        f"return shoal_end_grid(call, &grid, status ? status : {front_end}(call, &problem));",
    ]


def wrapper(routine: Routine, name: str, form: Form) -> str:
    parameters = [c_syntax.declaration(each, each.type) for each in routine.parameters(form)]
    given = [argument for argument in routine.arguments if not is_set_by_grid(argument, form)]
    fields = [f".{argument.field} = {argument.descriptor(form)}" for argument in given]
    fields += [f".{flag} = true" for flag in routine.flags]
    front_end = f"TYPED({routine.front_end}_front_end)"
    if form.on_grid:
        statements = call_on_grid(routine, front_end)
    else:
        fields.append(".batch = all_blocks(batch)")
        statements = [f"return {front_end}(THIS_CALL(queue), &problem);"]
    return "\n".join(
        [
            c_syntax.signature(f"shoal_status TYPED({name}_{form.name})", parameters, " {"),
            f"    {routine.front_end}_problem problem = {{",
            *(f"        {field}," for field in fields),
            "    };",
            *(f"    {statement}" for statement in statements),
            "}",
        ]
    )


def wrappers(routine: Routine, name: str) -> str:
    return paragraphs(*(wrapper(routine, name, form) for form in routine.forms))


def forms_file(routine: Routine) -> str:
    body = wrappers(routine, routine.name)
    if routine.complex_name != routine.name:
        is_complex = "#if defined(SHOAL_PRECISION_C) || defined(SHOAL_PRECISION_Z)"
        body = paragraphs(is_complex, wrappers(routine, routine.complex_name), "#else", body, "#endif")
    summary = f"The forms of {routine.name}. Each hands its arguments to the front end as a problem."
    return paragraphs(
        c_syntax.preamble(f"api/routines/{routine.name}.txt", summary)
        + ('\n#include "common/grid.h"' if GRID in routine.forms else "")
        + f'\n#include "{routine.header.family}/generated/{routine.front_end}_arguments.h"',
        f"#include <shoal/{routine.header.name}.h>",
        body,
    )


def named_rules(routine: Routine) -> str:
    """Sizes and leading dimensions, with their positions in _vbatched, where a block's info reports them."""
    positions = {each.name: position for position, each in enumerate(routine.parameters(VBATCHED), 1)}
    lists = {
        "sizes": {each.name: each.field for each in routine.arguments if isinstance(each, Size)},
        "leading": {each.ld: f"{each.field}.ld" for each in routine.arguments if isinstance(each, Matrix)},
    }
    indices = [
        f"enum {{ {', '.join(name.upper() for name in fields)} }}; /* in rules.{member} */"
        for member, fields in lists.items()
        if fields
    ]
    entries = [
        f'.{member}[{name.upper()}] = {{.name = "{name}", .values = problem->{field}, '
        f".position = {positions[name]}}}"
        for member, fields in lists.items()
        for name, field in fields.items()
    ]
    entries += [f".info = problem->{each.field}" for each in routine.arguments if each.name == "info"]
    parameters = [CALL, f"const {routine.name}_problem *problem"]
    function = [
        "/* The front end adds how the sizes and leading dimensions limit one another. */",
        c_syntax.signature("static inline size_rules named_rules", parameters, " {"),
        "    return (size_rules){",
        "        .routine = call->routine,",
        *(f"        {entry}," for entry in entries),
        "    };",
        "}",
    ]
    return paragraphs("\n".join(indices), "\n".join(function))


def role(routine: Routine, operand: Operand) -> str:
    access = "OPERAND_WRITTEN" if operand.is_written else "OPERAND_READ"
    is_given = f" && problem->{operand.field}{operand.address_member}" if operand.optional else ""
    parameters = [f"const {routine.name}_problem *problem", "bool is_touched"]
    return "\n".join(
        [
            c_syntax.signature(
                f"static inline operand_role role_of_{operand.name.lower()}", parameters, " {"
            ),
            "    return (operand_role){",
            f'        .name = "{operand.name}",',
            f'        .suffix = "{operand.suffix}",',
            f"        .access = is_touched{is_given} ? {access} : OPERAND_UNTOUCHED,",
            f"        .element_size = sizeof({operand.element}),",
            f"        .alignment = _Alignof({operand.element}),",
            "        .batch = problem->batch.count,",
            "    };",
            "}",
        ]
    )


def arguments_file(routine: Routine) -> str:
    name, family = routine.name, routine.header.family
    front_end = [CALL, f"{name}_problem *problem"]
    # The rules bring info to the checks.
    operands = [each for each in routine.arguments if isinstance(each, Operand) and each.name != "info"]
    body = paragraphs(
        f'#include "common/front_end.h"\n#include "{family}/generated/runs.h"',
        f"/* Written by hand, in {family}/{name}_api.c. */\n"
        + c_syntax.signature(f"shoal_status TYPED({name}_front_end)", front_end, ";"),
        named_rules(routine),
        *(role(routine, operand) for operand in operands),
    )
    preamble = c_syntax.preamble(f"api/routines/{name}.txt", f"The arguments of {name}, for its front end.")
    return f"{preamble}\n{c_syntax.guarded(f'SHOAL_{family}_GENERATED_{name}_ARGUMENTS_H'.upper(), body)}"


def runner(routine: Routine, name: str, problem: str, statements: list[str], has_rules: bool = True) -> str:
    kind, rules = f"{routine.name}_problem", "const size_rules *"
    back_end = f"shoal_status (*back_end)(const routine_call *, const {kind} *, {rules})"
    parameters = [CALL, problem.format(kind), *([f"{rules}rules"] if has_rules else []), back_end]
    opening = c_syntax.signature(name, parameters, " {")
    return "\n".join(["static inline shoal_status", opening, *(f"    {each}" for each in statements), "}"])


def vbatched_runner(routine: Routine) -> str:
    matrices = [each for each in routine.arguments if isinstance(each, Matrix)]
    fields = [".rules = *rules"]
    if matrices:
        fields.append(f".matrices = {{{', '.join(f'&problem.{each.field}' for each in matrices)}}}")
        fields.append(f".is_written = {{{', '.join(str(each.is_written).lower() for each in matrices)}}}")
    statements = [
        "tight_call tight = {",
        *(f"    {field}," for field in fields),
        "};",
        "shoal_status status = shoal_begin_tight(call, &tight, problem.batch.count);",
        "if (!status)",
        "    status = back_end(call, &problem, &tight.rules);",
        "return shoal_end_tight(call, &tight, status);",
    ]
    return runner(routine, f"run_vbatched_{routine.name}", "{} problem", statements)


def problem_field(routine: Routine, operand: Operand) -> str:
    kind = "MATRIX" if isinstance(operand, Matrix) else "POINTER" if isinstance(operand, Each) else "STARTS"
    return f"{{offsetof({routine.name}_problem, {operand.field}), sizeof({operand.element}), {kind}_FIELD}}"


def stepped_runner(routine: Routine) -> str:
    takes_steps = str(routine.takes_steps).lower()
    statements = [
        "static const problem_field fields[] = {",
        *(f"    {problem_field(routine, each)}," for each in routine.arguments if isinstance(each, Operand)),
        "    {0},",
        "};",
        "staging rounds;",
        f"shoal_begin_rounds(call, &rounds, &problem, fields, &problem.batch, {takes_steps});",
        "while (shoal_next_round(&rounds))",
        "    rounds.status = back_end(&rounds.call, &problem, NULL);",
        "return rounds.status;",
    ]
    return runner(routine, f"run_stepped_{routine.name}", "{} problem", statements, has_rules=False)


def runners(routine: Routine) -> str:
    name, has_steps = routine.name, STEPPED in routine.forms
    stepped = [f"problem->{each.field}.stepped" for each in routine.arguments if isinstance(each, Matrix)]
    statements = [
        "if (sizes_vary(rules))",
        f"    return run_vbatched_{name}(call, *problem, rules, back_end);",
        *(
            [f"if ({' || '.join(stepped)})", f"    return run_stepped_{name}(call, *problem, back_end);"]
            if has_steps
            else []
        ),
        "return back_end(call, problem, NULL);",
    ]
    return paragraphs(
        vbatched_runner(routine),
        stepped_runner(routine) if has_steps else "",
        runner(routine, f"run_{name}", "const {} *problem", statements),
    )


def runs_file(family: str, routines: list[Routine]) -> str:
    """One for a whole family, since a front end may hand its work to another routine's back ends."""
    includes = f'#include "common/staging.h"\n#include "common/tight.h"\n#include "{family}/{family}.h"'
    summary = "For RUN_OR_JUDGE: each form's way from a checked problem to a back end."
    body = c_syntax.guarded(
        f"SHOAL_{family}_GENERATED_RUNS_H".upper(), paragraphs(includes, *map(runners, routines))
    )
    return f"{c_syntax.preamble('api/routines/', summary)}\n{body}"


def files(routines: list[Routine]) -> dict[str, str]:
    """By their paths in the folder of sources."""
    texts = {}
    families: dict[str, list[Routine]] = {}
    for routine in routines:
        stem = f"{routine.header.family}/generated/{routine.name}"
        texts[f"{stem}_forms.c"] = forms_file(routine)
        if routine.front_end == routine.name:
            texts[f"{stem}_arguments.h"] = arguments_file(routine)
            families.setdefault(routine.header.family, []).append(routine)
    for family, members in families.items():
        texts[f"{family}/generated/runs.h"] = runs_file(family, members)
    return texts
