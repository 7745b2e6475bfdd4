#include "runner.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace simt {
namespace {

constexpr unsigned warp_size = 32;
constexpr size_t stack_bytes = size_t{128} * 1024;
constexpr int nan_byte = 0xff;

enum class State { at_warp_operation, at_barrier, waiting_for_others, returned };

struct Copy {
    void *to;
    const void *from;
    size_t bytes_read, bytes;
    int64_t group;
};

struct Thread {
    int index = 0;
    State state = State::returned;
    WarpOperation operation = WarpOperation::sync;
    std::vector<Copy> copies;
    int64_t open_group = 0;
    const void *stack_top = nullptr;
    boost::context::fiber fibre;
};

// A lane may give its next value while others still read the last ones, so there are two sets.
struct Warp {
    LaneValue values[2][warp_size] = {};
    int turn = 0;
};

[[noreturn]] void reject_kernel(const char *reason) {
    std::fprintf(stderr, "SIMT runner: %s\n", reason);
    std::abort();
}

// It is huge if `to` comes first.
uintptr_t distance(const void *from, const void *to) {
    return reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from);
}

unsigned seed_from_environment() {
    const char *text = std::getenv("SHOAL_SIMT_SEED");
    return text ? static_cast<unsigned>(std::strtoul(text, nullptr, 10)) : 1;
}

// One for each host thread. Fibres are kept from CTA to CTA, since making them costs more than most kernels.
class Multiprocessor {
public:
    Thread *current = nullptr;
    std::unique_ptr<unsigned char[]> shared;
    size_t shared_size = 0;
    std::vector<Warp> warps;
    bool any_voted = false, last_verdict = false; // at the coming barrier, and at the one before

    ~Multiprocessor() {
        entry = nullptr;
        for (const auto &thread : threads)
            switch_fibres(scheduler, thread->fibre);
    }

    void run_grid(KernelEntry kernel, void **kernel_arguments, unsigned ctas, unsigned thread_count,
                  size_t shared_bytes) {
        if (thread_count == 0 || thread_count % warp_size != 0)
            reject_kernel("a CTA must be whole warps");
        entry = kernel, arguments = kernel_arguments, grid = ctas;
        while (threads.size() < thread_count)
            add_thread();
        warps.resize(thread_count / warp_size);
        threads_in_cta = static_cast<int>(thread_count);
        // Exactly the size asked for, so that AddressSanitizer sees an overrun.
        shared = std::make_unique<unsigned char[]>(shared_bytes);
        shared_size = shared_bytes;
        for (const unsigned next : shuffled(ctas)) {
            cta = next;
            std::memset(shared.get(), nan_byte, shared_bytes);
            run_cta(thread_count);
        }
    }

    // Hands over to the next lane of the round, or after the last to the scheduler.
    void wait(State state) {
        Thread &thread = *current;
        thread.state = state;
        if (++visit == warp_size)
            return switch_fibres(thread.fibre, scheduler);
        resume_visited_lane(thread.fibre);
    }

private:
    std::vector<std::unique_ptr<Thread>> threads;
    std::minstd_rand random{seed_from_environment()};
    KernelEntry entry = nullptr;
    void **arguments = nullptr;
    int64_t cta = 0, grid = 0;
    size_t operations = 0;
    boost::context::fiber scheduler, *suspended = nullptr;
    // A round visits each of these lanes once.
    const std::unique_ptr<Thread> *lanes = nullptr;
    unsigned visit = 0, draw = 0;

    // An odd step visits every lane, and is much cheaper to draw than a full shuffle.
    void resume_visited_lane(boost::context::fiber &from) {
        current = lanes[((visit * (draw | 1)) ^ (draw >> 8)) % warp_size].get();
        running_thread = current->index;
        switch_fibres(from, current->fibre);
    }

    // The fibre that wakes gets the handle of the one that woke it, and puts it back in its place.
    void switch_fibres(boost::context::fiber &from, boost::context::fiber &to) {
        suspended = &from;
        boost::context::fiber waker = std::move(to).resume();
        *suspended = std::move(waker);
    }

    std::vector<unsigned> shuffled(size_t count) {
        std::vector<unsigned> order(count);
        std::iota(order.begin(), order.end(), 0U);
        std::shuffle(order.begin(), order.end(), random);
        return order;
    }

    void add_thread() {
        Thread &thread = *threads.emplace_back(std::make_unique<Thread>());
        thread.index = static_cast<int>(threads.size()) - 1;
        // Stacks whose tops fall in the same cache sets would evict each other at every switch.
        boost::context::protected_fixedsize_stack allocator(stack_bytes);
        const boost::context::stack_context stack = allocator.allocate();
#ifdef __SANITIZE_ADDRESS__
        // The memory may have been a fibre of a thread that has ended, whose last frames never returned.
        __asan_unpoison_memory_region(static_cast<char *>(stack.sp) - stack.size, stack.size);
#endif
        const size_t stagger = threads.size() % warp_size * 448;
        const boost::context::preallocated below(static_cast<char *>(stack.sp) - stagger,
                                                 stack.size - stagger, stack);
        thread.fibre = boost::context::fiber(
            std::allocator_arg, below, allocator, [this, &thread](boost::context::fiber &&waker) {
                *suspended = std::move(waker);
                thread.stack_top = __builtin_frame_address(0);
                while (entry) {
                    entry(arguments, cta, grid);
                    if (!thread.copies.empty())
                        reject_kernel("a thread returned with copies under way");
                    wait(State::returned);
                }
                suspended = &thread.fibre;
                return std::move(scheduler);
            });
    }

    // Runs a warp until it ends or must wait for another, and says which.
    State run_warp(unsigned warp) {
        lanes = &threads[size_t{warp} * warp_size];
        for (;;) {
            visit = 0, draw = static_cast<unsigned>(random() >> 8);
            resume_visited_lane(scheduler);
            const Thread &first = *lanes[0];
            for (unsigned lane = 1; lane < warp_size; lane++)
                if (lanes[lane]->state != first.state ||
                    (first.state == State::at_warp_operation && lanes[lane]->operation != first.operation))
                    reject_kernel("the lanes of a warp wait at different operations, or some have returned");
            if (first.state != State::at_warp_operation)
                return first.state;
            warps[warp].turn ^= 1, operations++;
        }
    }

    // Returns how many threads reached it, and did not return.
    unsigned run_to_barrier() {
        unsigned at_barrier = 0;
        std::vector<bool> has_stopped(warps.size());
        // In an idle pass each waiting warp only votes again. The first pass may look like one.
        for (size_t unstopped = warps.size(), idle_passes = 0; unstopped > 0;) {
            const size_t idle_operations = operations + unstopped, were_running = unstopped;
            for (const unsigned warp : shuffled(warps.size())) {
                const State state = has_stopped[warp] ? State::waiting_for_others : run_warp(warp);
                if (state != State::waiting_for_others)
                    has_stopped[warp] = true, unstopped--;
                at_barrier += state == State::at_barrier ? warp_size : 0;
            }
            idle_passes = operations == idle_operations && unstopped == were_running ? idle_passes + 1 : 0;
            if (idle_passes == 2)
                reject_kernel("the warps wait for each other");
        }
        return at_barrier;
    }

    void run_cta(unsigned thread_count) {
        for (;;) {
            const unsigned at_barrier = run_to_barrier();
            if (at_barrier == 0)
                return;
            if (at_barrier != thread_count)
                reject_kernel("some warps returned while others wait at a barrier");
            last_verdict = std::exchange(any_voted, false);
        }
    }
};

// A plain pointer needs no check at each use that its object has been made.
thread_local Multiprocessor *running = nullptr;

} // namespace

void run_grid(KernelEntry entry, void **arguments, unsigned ctas, unsigned threads, size_t shared_bytes) {
    thread_local Multiprocessor own;
    running = &own;
    own.run_grid(entry, arguments, ctas, threads, shared_bytes);
}

void *shared_memory() {
    return running->shared.get();
}

bool is_in_shared_memory(const void *address) {
    return distance(running->shared.get(), address) < running->shared_size;
}

bool is_in_local_memory(const void *address) {
    const void *const bottom = __builtin_frame_address(0);
    return distance(bottom, address) < distance(bottom, running->current->stack_top);
}

void sync_cta() {
    running->wait(State::at_barrier);
}

bool sync_cta_any(bool vote) {
    running->any_voted |= vote;
    sync_cta();
    return running->last_verdict;
}

void wait_for_other_warps() {
    running->wait(State::waiting_for_others);
}

const LaneValue *gather(WarpOperation operation, const LaneValue &value) {
    Multiprocessor &own = *running;
    const auto index = static_cast<unsigned>(running_thread);
    Warp &warp = own.warps[index / warp_size];
    LaneValue *values = warp.values[warp.turn];
    values[index % warp_size] = value;
    own.current->operation = operation;
    own.wait(State::at_warp_operation);
    return values;
}

void start_copy(void *to, const void *from, size_t bytes_read, size_t bytes) {
    if ((reinterpret_cast<uintptr_t>(to) | (bytes_read ? reinterpret_cast<uintptr_t>(from) : 0)) % bytes != 0)
        reject_kernel("an asynchronous copy is not aligned to its size");
    std::memset(to, nan_byte, bytes);
    Thread &thread = *running->current;
    thread.copies.push_back({to, from, bytes_read, bytes, thread.open_group});
}

void close_copy_group() {
    running->current->open_group++;
}

void finish_copies(int pending_groups) {
    Thread &thread = *running->current;
    auto copy = thread.copies.begin();
    for (; copy != thread.copies.end() && copy->group < thread.open_group - pending_groups; ++copy) {
        std::memset(copy->to, 0, copy->bytes);
        if (copy->bytes_read > 0)
            std::memcpy(copy->to, copy->from, copy->bytes_read);
    }
    thread.copies.erase(thread.copies.begin(), copy);
}

} // namespace simt
