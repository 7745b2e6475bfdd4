/* The Jacobian from difference quotients. */
#include "matrix.h"

#include <math.h>

int shoal_sundials_set_quotients(SUNMatrix matrix, const shoal_sundials_quotients *quotients) {
    block_matrix *content = shoal_sundials_open_matrix(matrix);
    sunrealtype *constraints = NULL;
    if (!content || !((quotients && quotients->f) || REFUSE("the right-hand side f is NULL")) ||
        (quotients->constraints &&
         !shoal_sundials_open_vector(&content->blocks, "constraints", quotients->constraints, &constraints)))
        return BAD_INPUT;
    content->quotients = *quotients;
    return 0;
}

shoal_sundials_quotients shoal_sundials_get_quotients(SUNMatrix matrix) {
    const block_matrix *content = shoal_sundials_open_matrix(matrix);
    return content ? content->quotients : (shoal_sundials_quotients){0};
}

static bool open_input(const block_matrix *jacobian, const char *name, N_Vector vector,
                       const sunrealtype **entries) {
    sunrealtype *found = NULL;
    const bool suits = shoal_sundials_open_vector(&jacobian->blocks, name, vector, &found);
    *entries = found;
    return suits;
}

static bool check_work(const quotient_column *work) {
    const sunrealtype *const inputs[] = {work->y, work->fy, work->weights, work->constraints};
    bool is_apart = work->moved_y != work->moved_fy;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        is_apart = is_apart && inputs[i] != work->moved_y && inputs[i] != work->moved_fy;
    return is_apart || !work->y || REFUSE("work1 and work2 must differ from each other and from the inputs");
}

/* In units of the tolerances. It is CVODE's choice, so that its steps are those of its own solvers. That
 * grows with the number of unknowns, and in single precision would soon pass a whole step's change. So the
 * other cells may raise it only to a thousandth of that change. */
static sunrealtype least_increment(const placed_blocks *blocks, N_Vector fy, N_Vector weights,
                                   sunrealtype step) {
    const double change = fabs(step) * N_VWrmsNorm(fy, weights);
    const double for_one_cell = 1000 * SUN_UNIT_ROUNDOFF * (double)blocks->size;
    const double share = fmax(for_one_cell, fmin(for_one_cell * (double)blocks->count, 1e-3));
    return (sunrealtype)(change != 0 ? share * change : 1);
}

int shoal_sundials_estimate_jacobian(SUNMatrix matrix, sunrealtype t, N_Vector y, N_Vector fy,
                                     void *user_data, N_Vector weights, sunrealtype step, N_Vector work1,
                                     N_Vector work2) {
    block_matrix *jacobian = shoal_sundials_open_matrix(matrix);
    if (!jacobian)
        return BAD_INPUT;
    const shoal_sundials_quotients *given = &jacobian->quotients;
    const placed_blocks *blocks = &jacobian->blocks;
    quotient_column work = {.relative_increment = (sunrealtype)sqrt(SUN_UNIT_ROUNDOFF)};
    if (!(given->f || REFUSE("the matrix has no right-hand side: call shoal_sundials_set_quotients")) ||
        !open_input(jacobian, "y", y, &work.y) || !open_input(jacobian, "fy", fy, &work.fy) ||
        !open_input(jacobian, "weights", weights, &work.weights) ||
        (given->constraints && !open_input(jacobian, "constraints", given->constraints, &work.constraints)) ||
        !shoal_sundials_open_vector(blocks, "work1", work1, &work.moved_y) ||
        !shoal_sundials_open_vector(blocks, "work2", work2, &work.moved_fy) || !check_work(&work))
        return BAD_INPUT;

    work.weighted_increment = least_increment(blocks, fy, weights, step);
    jacobian->factorisation = 0;
    N_VScale(1, y, work1);
    for (; work.column < blocks->size; work.column++) {
        if (blocks->place.runs->move_unknowns(blocks, &work))
            return FAILED;
        const int outcome = given->f(t, work1, work2, user_data);
        if (outcome)
            return shoal_sundials_fail(outcome, "f returned %d with unknown %d of each cell moved", outcome,
                                       work.column);
        if (blocks->place.runs->store_quotients(blocks, &work))
            return FAILED;
    }
    return 0;
}
