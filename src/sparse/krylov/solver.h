/* The object behind shoal_solver. */
#ifndef SHOAL_SPARSE_KRYLOV_SOLVER_H
#define SHOAL_SPARSE_KRYLOV_SOLVER_H

#include "sparse/operator.h"

#include <shoal/solver.h>

enum { LAST_METHOD = SHOAL_SOLVER_FGMRES };

struct shoal_solver_state {
    shoal_solver_method method;
    shoal_operator a, m;
    int restart; /* as the caller gave it */
    shoal_stopping stopping;
    void *workspace;
    shoal_solver_monitor monitor;
    void *monitor_context;
    atomic_bool must_stop;
};

/* Checks `restart` if the method uses it, and allocates the workspace. */
typedef shoal_status workspace_maker(const routine_call *call, shoal_solver solver);
workspace_maker shoal_smake_workspace, shoal_dmake_workspace, shoal_cmake_workspace, shoal_zmake_workspace;

#endif
