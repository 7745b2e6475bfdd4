// Kernels that use the device interface as a program would, for a GPU or the SIMT runner.
#include "tasks.h"

#include <algorithm>
#include <string_view>

namespace {

using namespace shoal::device;
using T = scalar;

struct CtaShape {
    unsigned x, y, z;
};

using Body = void(device_task *tasks, int count, int cta);

#ifdef __CUDACC__

template <Body Run> __global__ void entry(device_task *tasks, int count) {
    Run(tasks, count, static_cast<int>(blockIdx.x));
}

template <Body Run>
bool launch(device_task *tasks, int count, unsigned ctas, CtaShape shape, size_t shared_bytes) {
    const size_t bytes = sizeof *tasks * count;
    device_task *there = nullptr;
    // A complex double block with its workspace passes the 48 KiB that a kernel gets unasked.
    if (cudaFuncSetAttribute(entry<Run>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(shared_bytes)) ||
        cudaMalloc(&there, bytes) || cudaMemcpy(there, tasks, bytes, cudaMemcpyHostToDevice))
        return false;
    entry<Run><<<ctas, dim3(shape.x, shape.y, shape.z), shared_bytes>>>(there, count);
    return !cudaGetLastError() && !cudaMemcpy(tasks, there, bytes, cudaMemcpyDeviceToHost) &&
           !cudaFree(there);
}

#else

// The runner has flat CTAs of whole warps, so it only approximates the shape.
template <Body Run>
bool launch(device_task *tasks, int count, unsigned ctas, CtaShape shape, size_t shared_bytes) {
    void *arguments[] = {tasks, &count};
    const auto entry = [](void **given, int64_t cta, int64_t /*ctas*/) {
        Run(static_cast<device_task *>(given[0]), *static_cast<int *>(given[1]), static_cast<int>(cta));
    };
    simt::run_grid(entry, arguments, ctas, (shape.x * shape.y * shape.z + 31) / 32 * 32, shared_bytes);
    return true;
}

#endif

template <int M, int N, int K> struct Operands {
    static constexpr int longest = std::max(M, N), steps = std::min(M, N);

    T a[longest * N], b[longest * K], c[longest * K], tau[steps];
    int pivots[N];
};

SHOAL_DEVICE T two_by_every_operator() {
    T value = 3;
    value += 4, value -= 1, value *= 4, value /= 12;
    return value;
}

// `own` is an Operands or a task. Returns info.
template <int M, int N, int K, class Team, class Own, class... Work>
SHOAL_DEVICE int perform(const Team &team, device_routine routine, Own &own, Work &...work) {
    const auto square = view<N, N>(own.a);
    const auto sides = view<N, K>(own.b);
    // Unless the compiler knows that a warp stays whole, it makes a second copy of each routine.
    switch (Team::is_thread ? routine : shoal::warp_uniform(routine)) {
    case GEMM:
        gemm(team, two_by_every_operator(), view<M, N>(own.a), sides, -1, view<M, K>(own.c));
        return 0;
    case GEMM_ADJOINT:
        gemm(team, 1, view<N, M>(own.a).adjoint(), sides, 0, view<M, K>(own.c));
        return 0;
    case TRSM_LOWER:
        trsm<Triangle::lower>(team, square, sides);
        return 0;
    case TRSM_ADJOINT:
        trsm<Triangle::unit_upper>(team, square.adjoint(), sides);
        return 0;
    case GETRF:
        return getrf(team, view<M, N>(own.a), own.pivots, work...);
    case GETRS: {
        const int info = getrf(team, square, own.pivots, work...);
        getrs(team, square, own.pivots, sides);
        return info;
    }
    case GESV:
        return gesv(team, view<N, N, const T>(own.a), sides, work...);
    case GEINV:
        return geinv(team, square, square, work...);
    case GEQRF:
        geqrf(team, view<M, N>(own.a), own.tau, work...);
        ormqr<Q::adjoint>(team, view<M, N>(own.a), own.tau, view<M, K>(own.b));
        ormqr<Q::plain>(team, view<M, N>(own.a), own.tau, view<M, K>(own.c));
        return 0;
    default:
        return gtsv(team, view<N, 1, const T>(own.a), square.template part<N, 1>(0, 1),
                    square.template part<N, 1>(0, 2), sides);
    }
}

template <class Team>
SHOAL_DEVICE void report(const Team &team, int info, device_task &task, bool is_wanted) {
    if (is_wanted && team.is_leader())
        task.info = info;
    team.sync();
    if (is_wanted && task.info != info)
        task.members_disagree = true;
}

template <int M, int N, int K, class Team, class... Work>
SHOAL_DEVICE void perform_on_copy(const Team &team, device_task &task, bool is_wanted, Operands<M, N, K> &own,
                                  Work &...work) {
    const auto move = [&](const auto &from, auto &to, bool wanted) {
        using Own = Operands<M, N, K>;
        copy(team, view<Own::longest, N>(from.a), view<Own::longest, N>(to.a), wanted);
        copy(team, view<Own::longest, K>(from.b), view<Own::longest, K>(to.b), wanted);
        copy(team, view<Own::longest, K>(from.c), view<Own::longest, K>(to.c), wanted);
        copy(team, view<Own::steps>(from.tau), view<Own::steps>(to.tau), wanted);
        copy(team, view<N>(from.pivots), view<N>(to.pivots), wanted);
    };
    move(task, own, true);
    const int info = perform<M, N, K>(team, task.routine, own, work...);
    move(own, task, is_wanted);
    report(team, info, task, is_wanted);
}

template <int M, int N, int K> SHOAL_DEVICE void by_threads(device_task *tasks, int count, int cta) {
    const int index = cta * shoal::cta_threads() + shoal::thread_index();
    if (index >= count || tasks[index].routine == NO_ROUTINE)
        return;
    Operands<M, N, K> own;
    perform_on_copy(Thread(), tasks[index], true, own);
}

template <class Team, int M, int N, int K> struct Room {
    Workspace<Team, T, std::max(M, N), N + K> workspace;
    Operands<M, N, K> operands;
};

// A team that has no task reads the one after the last, which no team writes.
template <class Team, int M, int N, int K>
SHOAL_DEVICE void by_lanes(device_task *tasks, int count, int cta) {
    const Team team;
    const int index = cta * Team::per_cta + team.index(), last = count - 1;
    auto &room = shoal::shared_memory<Room<Team, M, N, K>>()[team.index()];
    perform_on_copy(team, tasks[shoal::smaller(index, last)], index < last, room.operands, room.workspace);
}

template <class Team, int M, int N, int K>
SHOAL_DEVICE void by_cta(device_task *tasks, int /*count*/, int cta) {
    auto &room = *shoal::shared_memory<Room<Team, M, N, K>>();
    perform_on_copy(Team(), tasks[cta], true, room.operands, room.workspace);
}

template <class Team, int M, int N, int K>
SHOAL_DEVICE void in_place(device_task *tasks, int /*count*/, int cta) {
    auto &workspace = *shoal::shared_memory<Workspace<Team, T, N, N + K>>();
    report(Team(), perform<M, N, K>(Team(), tasks[cta].routine, tasks[cta], workspace), tasks[cta], true);
}

template <int M, int N, int K, int X, int Y, int Z> constexpr device_team threads(const char *name) {
    return {name, M, N, K, 2 * X * Y * Z - 1, true, [](device_task *tasks, int count) {
                return launch<by_threads<M, N, K>>(tasks, count, 2, {X, Y, Z}, 0);
            }};
}

// The suite gives one task more than it checks.
template <int Size, int M, int N, int K, int X, int Y, int Z> constexpr device_team lanes(const char *name) {
    using Team = Lanes<Size, X * Y * Z>;
    return {name, M, N, K, Team::per_cta + 2, false, [](device_task *tasks, int count) {
                return launch<by_lanes<Team, M, N, K>>(tasks, count + 1, 2, {X, Y, Z},
                                                       Team::per_cta * sizeof(Room<Team, M, N, K>));
            }};
}

template <int M, int N, int K, int X, int Y, int Z> constexpr device_team cta(const char *name) {
    using Team = Cta<X * Y * Z>;
    return {
        name, M, N, K, 8, false, [](device_task *tasks, int count) {
            return launch<by_cta<Team, M, N, K>>(tasks, count, count, {X, Y, Z}, sizeof(Room<Team, M, N, K>));
        }};
}

template <int M, int N, int K, int X, int Y, int Z> constexpr device_team cta_in_place(const char *name) {
    using Team = Cta<X * Y * Z>;
    return {name, M, N, K, 8, false, [](device_task *tasks, int count) {
                return launch<in_place<Team, M, N, K>>(tasks, count, count, {X, Y, Z},
                                                       sizeof(Workspace<Team, T, N, N + K>));
            }};
}

// Breaks the rule of that number, if there is one.
SHOAL_DEVICE void misuse(device_task *task, int /*count*/, int /*cta*/) {
    using Team = Lanes<32, 32>;
    using Work = Workspace<Team, T, 1>;
    T private_entry[1] = {T(1)};
    const int rule = task->pivots[0];
    Work &workspace = rule == 1 ? *reinterpret_cast<Work *>(task->c) : *shoal::shared_memory<Work>();
    const auto a = view<1, 1>(rule == 2 ? private_entry : task->a);
    report(Team(), geinv(Team(), a, a, workspace), *task, true);
}

} // namespace

// Kernels take long to compile, so each further path is taken in one precision.
const device_team device_teams[] = {
    threads<4, 3, 2, 5, 3, 3>("threads on registers"),
    lanes<6, 5, 4, 7, 12, 8, 1>("6 lanes with some left over"),
    cta<40, 19, 5, 8, 4, 3>("a CTA of 96"),
#if defined(SHOAL_PRECISION_S)
    threads<3, 5, 1, 7, 1, 5>("threads on wide blocks"),
    cta_in_place<12, 35, 2, 4, 8, 1>("a CTA with more rows than threads, on global memory"),
#elif defined(SHOAL_PRECISION_D)
    lanes<4, 3, 6, 3, 16, 2, 2>("4 lanes with two rows each"),
    lanes<32, 9, 3, 2, 32, 3, 1>("a warp"),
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

bool run_misuse(const char *name, device_task *task) {
    const std::string_view rule = name;
    task->pivots[0] = rule == "global_workspace" ? 1 : rule == "local_operand" ? 2 : 0;
    return launch<misuse>(task, 1, 1, {32, rule == "wrong_cta" ? 2U : 1U, 1}, 64);
}
