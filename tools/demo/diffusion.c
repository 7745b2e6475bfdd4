#include "diffusion.h"

#include "blocks.h"
#include "reference/ratios.h"
#include "table.h"

#include <math.h>

typedef struct {
    shoal_gtsv_method method;
    batch lower, diagonal, upper, heat;
} diffusion_step;

/* Conductivity times the time step over the squared spacing, at a point of the unit cube. */
static double conductance(double x, double y, double z) {
    return 2 + sin(9 * x + 4 * y) * cos(7 * z);
}

/* Backward Euler between walls at temperature 0, from a hot spot in the middle. */
static void discretise(const diffusion_step *step, int side) {
    const double spacing = 1.0 / (side + 1);
    for (int line = 0; line < side * side; line++) {
        const int across = line % side, up = line / side;
        const double y = (across + 1) * spacing, z = (up + 1) * spacing;
        for (int i = 0; i < side; i++) {
            const double x = (i + 1) * spacing;
            const double before = conductance(x - spacing / 2, y, z),
                         after = conductance(x + spacing / 2, y, z);
            given_at(&step->lower, line)[i] = -before;
            given_at(&step->diagonal, line)[i] = 1 + before + after;
            given_at(&step->upper, line)[i] = -after;
            given_at(&step->heat, line)[i] = exp(-20 * (pow(x - 0.5, 2) + pow(y - 0.5, 2) + pow(z - 0.5, 2)));
        }
    }
    batch_upload(&step->lower);
    batch_upload(&step->diagonal);
    batch_upload(&step->upper);
}

static shoal_status solve_lines(const void *context) {
    const diffusion_step *step = context;
    const int n = (int)step->heat.length;
    return shoal_dgtsv_strided(step->heat.queue, step->method, n, step->lower.data, step->diagonal.data,
                               step->upper.data, 1, n, step->heat.data, 1, n, NULL, step->heat.count);
}

bool demonstrate_diffusion(shoal_queue queue, int side) {
    const struct {
        const char *name;
        shoal_gtsv_method method;
    } methods[] = {{"dgtsv auto", SHOAL_GTSV_AUTO},
                   {"dgtsv Thomas", SHOAL_GTSV_THOMAS},
                   {"dgtsv CR-PCR", SHOAL_GTSV_CR_PCR}};
    const int64_t lines = (int64_t)side * side;
    diffusion_step step = {SHOAL_GTSV_AUTO, batch_create(queue, (size_t)side, lines),
                           batch_create(queue, (size_t)side, lines), batch_create(queue, (size_t)side, lines),
                           batch_create(queue, (size_t)side, lines)};
    discretise(&step, side);
    bool all_pass = true;
    for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++) {
        step.method = methods[i].method;
        demo_row row = {methods[i].name, side, lines,
                        .microseconds = run_timed(solve_lines, &step, &step.heat),
                        .threshold = LAPACK_THRESHOLD};
        for (int64_t line = 0; line < lines; line++)
            row.ratio =
                fmax(row.ratio, gtsv_ratio(side, given_at(&step.lower, line), given_at(&step.diagonal, line),
                                           given_at(&step.upper, line), given_at(&step.heat, line),
                                           result_at(&step.heat, line)));
        all_pass &= print_row(&row);
    }
    batch_free(&step.lower);
    batch_free(&step.diagonal);
    batch_free(&step.upper);
    batch_free(&step.heat);
    return all_pass;
}
