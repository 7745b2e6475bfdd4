/* What a PC of this type keeps. */
#ifndef SHOAL_PETSC_STATE_H
#define SHOAL_PETSC_STATE_H

#include "patches.h"
#include "rank_jacobi.h"
#include "summary.h"

#include <petsc/private/pcimpl.h>

typedef struct {
    pc_settings settings;
    rank_jacobi jacobi;
    rank_patches patches;
    pc_summary all;
    bool has_summary, can_apply; /* the same on every rank */
} pc_state;

#endif
