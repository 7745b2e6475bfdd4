// Kernels that call the device's determinants and pivoted QR as a program would, for a GPU or the SIMT
// runner.
#include "rank_tasks.h"
#include "team_launch.cuh"

#include <shoal/device/determinant.cuh>
#include <shoal/device/pivoted_qr.cuh>

namespace {

using namespace shoal::device;
using T = scalar;

template <class AnyTeam, int M, int N> struct RankWork {
    using Team = AnyTeam;
    using Task = rank_task;
    struct Room {
        Workspace<Team, T, N> lu;
        PivotWorkspace<T, N> pivoting;
    };

    static SHOAL_DEVICE void perform(const Team &team, Task &task, Room &room) {
        Determinant<T> determinant;
        T det;
        const int det_info =
            gedet(team, view<N, N>(static_cast<const T *>(task.square)), determinant, room.lu);
        shoal::Real<T> rcond;
        const int condition_info =
            gecond(team, view<N, N>(task.square), view<N, N>(task.inverse), rcond, room.lu);
        const int inverse_info =
            geinvdet(team, view<N, N>(task.square), view<N, N>(task.inverse), det, room.lu);
        geqp3(team, view<M, N>(task.qr), task.jpvt, task.tau, room.pivoting);
        const int rank = gelsy(team, view<M, N>(task.a), view<shoal::larger(M, N), RANK_SIDES>(task.b),
                               task.tolerance, room.pivoting);
        by_last_member(team, [&] {
            task.det = determinant.value(), task.sign = determinant.sign(),
            task.logabs = determinant.logabs();
            task.det_with_inverse = det, task.det_info = det_info, task.inverse_info = inverse_info;
            task.rcond = rcond, task.condition_info = condition_info, task.rank = rank;
        });
    }
};

template <class Team, int Threads, int M, int N> constexpr rank_team team_of(const char *name) {
    return {name, M, N, run_teams<RankWork<Team, M, N>, Threads>};
}

} // namespace

const rank_team rank_teams[] = {
    team_of<Thread, 32, 5, 3>("threads"),
    team_of<Lanes<6, 64>, 64, 4, 7>("6 lanes with some left over"),
    team_of<Cta<64>, 64, 38, 35>("a CTA of 64"),
#if defined(SHOAL_PRECISION_D)
    team_of<Thread, 32, 5, 5>("threads beyond the tiny orders"),
    team_of<Lanes<3, 32>, 32, 9, 4>("3 lanes"),
#endif
    {},
};
