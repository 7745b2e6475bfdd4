#include "eigen/rotate_columns.h"

#include "host/vector.h"

enum { MOST_VECTORS = 4 };

/* The column that two rotations share stays in registers, so each entry is loaded and stored once. */
TILE_CODE void rotate_strip(int vectors, const rotation *rotations, int count, real *column,
                            ptrdiff_t column_step) {
    vector carried[MOST_VECTORS];
    UNROLLED
    for (ptrdiff_t v = 0; v < vectors; v++)
        carried[v] = load_vector(column + v * LANES);
    for (int i = 0; i < count; i++, column += column_step) {
        const rotation by = rotations[i];
        UNROLLED
        for (ptrdiff_t v = 0; v < vectors; v++) {
            const vector next = load_vector(column + column_step + v * LANES);
            store_vector(column + v * LANES, by.cosine * carried[v] + by.sine * next);
            carried[v] = by.cosine * next - by.sine * carried[v];
        }
    }
    UNROLLED
    for (ptrdiff_t v = 0; v < vectors; v++)
        store_vector(column + v * LANES, carried[v]);
}

void LEVELED(rotate_columns)(const rotation *rotations, int count, real *columns, ptrdiff_t column_step,
                             int rows) {
    int done = 0;
    for (; done + MOST_VECTORS * LANES <= rows; done += MOST_VECTORS * LANES)
        rotate_strip(MOST_VECTORS, rotations, count, columns + done, column_step);
    for (; done + LANES < rows; done += 2 * LANES)
        rotate_strip(2, rotations, count, columns + done, column_step);
    if (done < rows)
        rotate_strip(1, rotations, count, columns + done, column_step);
}
