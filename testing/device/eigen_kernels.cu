// Kernels that call the device's eigenvalues and SVD as a program would, for a GPU or the SIMT runner.
#include "eigen_tasks.h"
#include "team_launch.cuh"

#include <shoal/device/eigen.cuh>

namespace {

using namespace shoal::device;
using T = scalar;

template <class AnyTeam, int M, int N> struct EigenWork {
    using Team = AnyTeam;
    using Task = eigen_task;
    static constexpr int K = shoal::smaller(M, N);

    struct Room {
        Workspace<Team, T, K> cholesky;
        SpectralWorkspace<T, M, N> spectral;
    };

    static SHOAL_DEVICE void perform(const Team &team, Task &task, Room &room) {
        const auto a = view<M, N>(static_cast<const T *>(task.a));
        const auto tall = a.template part<M, K>(0, 0);
        int info[EIGEN_CALLS];
        info[SYEV_VALUES] = syev<Job::values>(team, view<K, K>(static_cast<const T *>(task.symmetric)),
                                              task.values[SYEV_VALUES], room.spectral);
        info[SYEV] = syev(team, view<K, K>(task.symmetric), task.values[SYEV], room.spectral);
        info[SYGV] = sygv(team, view<K, K>(task.pencil), view<K, K>(task.definite), task.values[SYGV],
                          room.spectral, room.cholesky);
        info[GESVD] =
            gesvd(team, a, task.values[GESVD], view<M, K>(task.u), view<K, N>(task.vt), room.spectral);
        info[GESVD_VALUES] = gesvd(team, a, task.values[GESVD_VALUES], room.spectral);
        info[GEPOLAR] =
            gepolar(team, tall, view<M, K>(task.rotation), view<K, K>(task.stretch), room.spectral);
        if constexpr (Team::is_thread && M <= 4)
            info[GEPOLAR_U] = gepolar(team, tall, view<M, K>(task.lone_rotation));
        else
            info[GEPOLAR_U] = gepolar(team, tall, view<M, K>(task.lone_rotation), room.spectral);
        by_last_member(team, [&] { memcpy(task.info, info, sizeof info); });
    }
};

template <class Team, int Threads, int M, int N> constexpr eigen_team team_of(const char *name) {
    return {name, M, N, run_teams<EigenWork<Team, M, N>, Threads>};
}

} // namespace

const eigen_team eigen_teams[] = {
    team_of<Thread, 32, 3, 3>("threads"),
#if defined(SHOAL_PRECISION_D) || defined(SHOAL_PRECISION_C)
    team_of<Lanes<6, 64>, 64, 7, 9>("6 lanes with some left over"),
#endif
#if defined(SHOAL_PRECISION_D)
    team_of<Thread, 32, 2, 3>("threads with a wide block"),
    team_of<Thread, 32, 6, 5>("threads beyond the tiny orders"),
    team_of<Cta<64>, 64, 20, 17>("a CTA of 64"),
#endif
    {},
};
