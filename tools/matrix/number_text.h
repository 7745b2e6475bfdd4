/* Parses decimal numbers as C and Fortran print them, the same way in every locale. Each function returns
 * NULL on success, or else a static phrase that completes "the value 'TEXT' ...". */
#ifndef SHOAL_TOOLS_NUMBER_TEXT_H
#define SHOAL_TOOLS_NUMBER_TEXT_H

#include <stdint.h>

enum { NUMBER_TEXT_MAX_LENGTH = 1024 };

/* Parses all of `text` as an optionally signed integer. One too large for int64_t saturates, so that it fails
 * the caller's range check. */
const char *number_text_to_integer(const char *text, int64_t *value);

/* Parses all of `text` as a finite real number. The exponent may be marked by E or D in either case, or by
 * its sign alone where Fortran drops the letter to fit three digits (0.5-100). */
const char *number_text_to_real(const char *text, double *value);

#endif
