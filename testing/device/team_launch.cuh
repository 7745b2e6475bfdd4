// Runs a task on each of several teams, on a GPU or the SIMT runner. One file of a program includes this.
#pragma once

#include "tasks.h"

// A Work has a Team, a Task, the Room that a team needs in shared memory, and perform(team, task, room).
template <class Work> SHOAL_DEVICE void perform_own_task(typename Work::Task *tasks, int cta) {
    using Team = typename Work::Team;
    const Team team;
    int own = shoal::thread_index();
    if constexpr (!Team::is_thread)
        own = team.index();
    else if (own >= TEAM_COUNT)
        return;
    Work::perform(team, tasks[cta + own], shoal::shared_memory<typename Work::Room>()[own]);
}

#ifdef __CUDACC__
template <class Work> __global__ void perform_tasks(typename Work::Task *tasks) {
    perform_own_task<Work>(tasks, static_cast<int>(blockIdx.x));
}
#endif

// One CTA has all the teams, unless it is one. Returns false if the kernel fails.
template <class Work, int Threads> bool run_teams(typename Work::Task *tasks) {
    using Task = typename Work::Task;
    constexpr unsigned ctas = Work::Team::is_cta ? TEAM_COUNT : 1;
    constexpr size_t shared_bytes = TEAM_COUNT / ctas * sizeof(typename Work::Room);
#ifdef __CUDACC__
    constexpr size_t bytes = TEAM_COUNT * sizeof *tasks;
    Task *there = nullptr;
    if (cudaFuncSetAttribute(perform_tasks<Work>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             shared_bytes) ||
        cudaMalloc(&there, bytes) || cudaMemcpy(there, tasks, bytes, cudaMemcpyHostToDevice))
        return false;
    perform_tasks<Work><<<ctas, Threads, shared_bytes>>>(there);
    return !cudaGetLastError() && !cudaMemcpy(tasks, there, bytes, cudaMemcpyDeviceToHost) &&
           !cudaFree(there);
#else
    void *arguments[] = {tasks};
    const auto entry = [](void **given, int64_t cta, int64_t /*ctas*/) {
        perform_own_task<Work>(static_cast<Task *>(given[0]), static_cast<int>(cta));
    };
    simt::run_grid(entry, arguments, ctas, Threads, shared_bytes);
    return true;
#endif
}

// The last member reports, since the leader is the likeliest to be right.
template <class Team, class Report> SHOAL_DEVICE void by_last_member(const Team &team, Report report) {
    team.template for_each<Team::size>([&](int member) {
        if (member == Team::size - 1)
            report();
    });
}

bool has_device() { // NOLINT(misc-definitions-in-headers)
#ifdef __CUDACC__
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
#else
    return true;
#endif
}
