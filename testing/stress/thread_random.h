/* Comes before everything else in these programs, so that the suites' generators draw from a source that
 * belongs to the calling thread. */
#ifndef TESTING_STRESS_THREAD_RANDOM_H
#define TESTING_STRESS_THREAD_RANDOM_H

#include "support/suite.h"

extern _Thread_local random_source thread_random;
#define test_random thread_random

#endif
