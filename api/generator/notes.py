"""What the reference says of an argument whose description has no note on it."""

from generator.arguments import GRID
from generator.model import Routine

OP = "op({0}) is {0} for SHOAL_NO_TRANS, {0}^T for SHOAL_TRANS and {0}^H for SHOAL_CONJ_TRANS."

USUAL = {
    "trans": OP.format("A"),
    "transa": OP.format("A"),
    "transb": OP.format("B"),
    "uplo": "the triangle that holds the input: SHOAL_LOWER or SHOAL_UPPER.",
    "diag": "SHOAL_UNIT takes A's diagonal to be all ones, and SHOAL_NON_UNIT reads it.",
    "side": "SHOAL_LEFT if op(A) stands on the left in the product, or SHOAL_RIGHT.",
    "job": "SHOAL_VALUES for the values alone, which is cheaper, or SHOAL_VECTORS for their vectors too.",
    "method": "one of the methods at the top of this page. SHOAL_GTSV_AUTO suits any system.",
    "m": "the number of rows of A.",
    "n": "the number of columns of A.",
    "nrhs": "the number of right-hand sides, which are the columns of B.",
    "kl": "the number of diagonals below the main one.",
    "ku": "the number of diagonals above the main one.",
    "rows": "the number of rows of blocks in a line.",
    "b": "the order of each block, which is the number of unknowns at a point.",
    "alpha": "the factor of the product.",
    "beta": "the factor of the output's old values. If it is 0, they are not read.",
    "B": "holds the n x nrhs right-hand sides, and then the solutions.",
    "x": "holds the right-hand side, and then the solution.",
    "ds": "the second diagonal below the main one. ds[i] multiplies x[i-2].",
    "dl": "the diagonal below the main one. dl[i] multiplies x[i-1].",
    "d": "the main diagonal. Like each of the others, it has n entries.",
    "du": "the diagonal above the main one. du[i] multiplies x[i+1].",
    "dw": "the second diagonal above the main one. dw[i] multiplies x[i+2].",
    "L": "the column-major b x b blocks below the diagonal. L[i] multiplies x[i-1].",
    "D": "the column-major b x b blocks on the diagonal. L, D and U have one for each row of blocks.",
    "U": "the column-major b x b blocks above the diagonal. U[i] multiplies x[i+1].",
}


def usual_notes(routine: Routine) -> dict[str, str]:
    """By the arguments' names. Some depend on the routine's other arguments."""
    access = {each.name: each.access for each in routine.arguments}
    notes = dict(USUAL)
    block = "the m x n block" if "m" in access else "the n x n block"
    notes["A"] = f"{block}." if access.get("A") == "in" else f"holds {block}, and then its factors."
    if GRID in routine.forms:
        notes["n"] = "the number of unknowns in a line."
    elif "m" not in access:
        notes["n"] = "the order of A, which is its number of rows and of columns."
    notes["F"] = (
        f"receives each line's factors, ldf entries apart. shoal_{routine.name}_length gives the least ldf."
        if access.get("F") == "out"
        else "each line's factors, ldf entries apart. With ldf = 0, all lines share one set."
    )
    if routine.front_end != routine.name:
        notes["info"] = f"as in {routine.front_end}."
    return notes
