/* What shoal-solve says on standard error. */
#ifndef SOLVE_MESSAGES_H
#define SOLVE_MESSAGES_H

#include <stdbool.h>

/* Prints "shoal-solve: " and the text, and ends the line. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Says it and evaluates to false. */
#define FAIL(...) (say(__VA_ARGS__), false)

#endif
