// Kernels that call the device's determinants and pivoted QR as a program would, for a GPU or the SIMT
// runner.
#include "rank_tasks.h"

#include <shoal/device/determinant.cuh>
#include <shoal/device/pivoted_qr.cuh>

namespace {

using namespace shoal::device;
using T = scalar;

template <class Team, int N> struct Room {
    Workspace<Team, T, N> lu;
    PivotWorkspace<T, N> pivoting;
};

template <class Team, int M, int N> SHOAL_DEVICE void work(rank_task *tasks, int cta) {
    const Team team;
    int own = shoal::thread_index();
    if constexpr (!Team::is_thread)
        own = team.index();
    else if (own >= RANK_TASKS)
        return;
    rank_task &task = tasks[cta + own];
    Room<Team, N> &room = shoal::shared_memory<Room<Team, N>>()[own];
    Determinant<T> determinant;
    T det;
    const int det_info = gedet(team, view<N, N>(static_cast<const T *>(task.square)), determinant, room.lu);
    const int inverse_info = geinvdet(team, view<N, N>(task.square), view<N, N>(task.inverse), det, room.lu);
    geqp3(team, view<M, N>(task.qr), task.jpvt, task.tau, room.pivoting);
    const int rank =
        gelsy(team, view<M, N>(task.a), view<shoal::larger(M, N), RANK_SIDES>(task.b), -1, room.pivoting);
    // The last member reports, since the leader is the likeliest to be right.
    team.template for_each<Team::size>([&](int member) {
        if (member != Team::size - 1)
            return;
        task.det = determinant.value(), task.sign = determinant.sign(), task.logabs = determinant.logabs();
        task.det_with_inverse = det, task.det_info = det_info, task.inverse_info = inverse_info,
        task.rank = rank;
    });
}

#ifdef __CUDACC__
template <class Team, int M, int N> __global__ void entry(rank_task *tasks) {
    work<Team, M, N>(tasks, static_cast<int>(blockIdx.x));
}
#endif

// One CTA has all the teams, unless it is one.
template <class Team, int Threads, int M, int N> bool run(rank_task *tasks) {
    constexpr unsigned ctas = Team::is_cta ? RANK_TASKS : 1;
    constexpr size_t shared_bytes = RANK_TASKS / ctas * sizeof(Room<Team, N>);
#ifdef __CUDACC__
    constexpr size_t bytes = RANK_TASKS * sizeof *tasks;
    rank_task *there = nullptr;
    if (cudaFuncSetAttribute(entry<Team, M, N>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes) ||
        cudaMalloc(&there, bytes) || cudaMemcpy(there, tasks, bytes, cudaMemcpyHostToDevice))
        return false;
    entry<Team, M, N><<<ctas, Threads, shared_bytes>>>(there);
    return !cudaGetLastError() && !cudaMemcpy(tasks, there, bytes, cudaMemcpyDeviceToHost) &&
           !cudaFree(there);
#else
    void *arguments[] = {tasks};
    const auto entry = [](void **given, int64_t cta, int64_t /*ctas*/) {
        work<Team, M, N>(static_cast<rank_task *>(given[0]), static_cast<int>(cta));
    };
    simt::run_grid(entry, arguments, ctas, Threads, shared_bytes);
    return true;
#endif
}

template <class Team, int Threads, int M, int N> constexpr rank_team team_of(const char *name) {
    return {name, M, N, run<Team, Threads, M, N>};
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

bool has_device() {
#ifdef __CUDACC__
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
#else
    return true;
#endif
}
