/* The numbers by which a block is judged. They are macros so that the host back end, in C, shares them. */
#ifndef SHOAL_DEVICE_DETAIL_THRESHOLDS_H
#define SHOAL_DEVICE_DETAIL_THRESHOLDS_H

/* The leading 32 bits of a magnitude are its logarithm in fixed point, with NaN at the top. */
#define SHOAL_OCTAVE(is_single) (1 << ((is_single) ? 23 : 20))
#define SHOAL_BITS_OF_ONE(is_single) (((is_single) ? 127 : 1023) * SHOAL_OCTAVE(is_single))

/* Within this many octaves of 1, a block's arithmetic has room on both sides. */
#define SHOAL_ORDINARY_OCTAVES(is_single) ((is_single) ? 90 : 900)

/* A multiplier of up to 2 to this, measured between equilibrated rows, does no harm. Their effects multiply,
 * so more steps allow less. Only the rows of tiny blocks differ much by chance. */
#define SHOAL_HARMLESS_OCTAVES(steps) ((steps) <= 2 ? 4 : (steps) <= 4 ? 3 : 2)

/* An entry of U may grow to 2 to this times its row's largest entry. Orthogonal blocks can reach their order,
 * which the norms in a residual ratio allow for. The borders are multiples of 32, so a kernel knows its own.
 */
#define SHOAL_GROWTH_OCTAVES(steps) ((steps) <= 32 ? 6 : (steps) <= 256 ? 8 : (steps) <= 2048 ? 11 : 14)

/* Gauss-Jordan keeps no U, but growth in U makes the inverse as large. Beyond 2 to this over the lightest
 * row, its errors could hide a small pivot. */
#define SHOAL_INVERSE_OCTAVES(is_single) ((is_single) ? 14 : 28)

/* Up to this order, U cannot grow much beyond that, and only the pivots are watched. */
#define SHOAL_MOST_STEPS_WITHOUT_GROWTH 8

/* A pivot below both these shares of its row or column may be rounding noise. That noise is a few roundings
 * only where the null vector is well spread. Otherwise two pivots share it, which calls for the square root.
 */
#define SHOAL_SURE_SHARE_PER_STEP(is_single) ((is_single) ? 0x1p-14 : 0x1p-29)
#define SHOAL_ALWAYS_SURE_SHARE 0x1p-8

/* A column's plain sum of squares can be trusted from the reciprocal of this up to this. */
#define SHOAL_LARGEST_TRUSTED_SQUARE(is_single) ((is_single) ? 0x1p100 : 0x1p900)

/* The power of two by which to scale a column whose plain sum of squares is `square`: 1 where that sum can be
 * trusted, else one after which no square that matters overflows or underflows. */
#define SHOAL_COLUMN_RESCALING(type, square)                                                                 \
    ((square) < 1 / (type)SHOAL_LARGEST_TRUSTED_SQUARE(sizeof(type) == 4)                                    \
         ? (type)(sizeof(type) == 4 ? 0x1p100 : 0x1p600)                                                     \
     : (square) > (type)SHOAL_LARGEST_TRUSTED_SQUARE(sizeof(type) == 4)                                      \
         ? (type)(sizeof(type) == 4 ? 0x1p-90 : 0x1p-600)                                                    \
         : 1)

#endif
