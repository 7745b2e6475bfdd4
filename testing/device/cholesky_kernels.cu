// Kernels that call the device's Cholesky family, geschur, syrk and trmm as a program would.
#include "cholesky_tasks.h"
#include "team_launch.cuh"

namespace {

using namespace shoal::device;
using T = scalar;

template <int Rows, int Columns>
SHOAL_DEVICE View<T, Rows, Columns> view_in(const cholesky_task &task, T *data) {
    return task.is_upper ? view<Columns, Rows>(data).transposed() : view<Rows, Columns>(data);
}

template <class AnyTeam, int N, int K> struct CholeskyWork {
    using Team = AnyTeam;
    using Task = cholesky_task;
    using Room = Workspace<Team, T, N>;

    static SHOAL_DEVICE void perform(const Team &team, Task &task, Room &room) {
        const auto square = [&](T *data) { return view_in<N, N>(task, data); };
        const int potrf_info = potrf(team, square(task.potrf), room);
        if (task.is_upper)
            potrs(team, view<N, N>(task.potrf).adjoint(), view<N, CHOLESKY_SIDES>(task.potrs));
        else
            potrs(team, view<N, N>(task.potrf), view<N, CHOLESKY_SIDES>(task.potrs));
        const int posv_info = posv(team, square(task.posv), view<N, CHOLESKY_SIDES>(task.posv_sides), room);
        const int poschur_info = poschur<K>(team, square(task.poschur), room);
        const int poinv_info =
            poinv(team, square(task.poinv), square(task.inverts_in_place ? task.poinv : task.inverse), room);
        const int geschur_info = geschur<K>(team, view<N, N>(task.geschur), task.pivots, room);
        syrk(team, 2, view_in<N, K>(task, task.terms), static_cast<shoal::Real<T>>(task.beta),
             square(task.syrk));
        trmm<Triangle::lower>(team, square(task.triangle), view_in<N, K>(task, task.trmm));
        trmm<Triangle::unit_upper>(team, square(task.unit_triangle).adjoint(),
                                   view_in<N, K>(task, task.adjoint_trmm));
        by_last_member(team, [&] {
            task.potrf_info = potrf_info, task.posv_info = posv_info, task.poschur_info = poschur_info;
            task.poinv_info = poinv_info, task.geschur_info = geschur_info;
        });
    }
};

template <class Team, int Threads, int N, int K> constexpr cholesky_team team_of(const char *name) {
    return {name, N, K, run_teams<CholeskyWork<Team, N, K>, Threads>};
}

} // namespace

// Each kind of team has a real precision and a complex one, which spares the compiler.
const cholesky_team cholesky_teams[] = {
#if defined(SHOAL_PRECISION_S)
    team_of<Thread, 32, 5, 2>("threads"),
#elif defined(SHOAL_PRECISION_D)
    team_of<Lanes<6, 64>, 64, 11, 4>("6 lanes with some left over"),
    team_of<Cta<64>, 64, 35, 13>("a CTA of 64"),
#elif defined(SHOAL_PRECISION_C)
    team_of<Lanes<3, 32>, 32, 4, 3>("3 lanes with some left over"),
#else
    team_of<Thread, 32, 3, 2>("threads"),
    team_of<Cta<96>, 96, 18, 8>("a CTA of 96"),
#endif
    {},
};
