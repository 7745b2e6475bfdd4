#include "host/groups.h"

#include "core/queue.h"

#include <string.h>

enum {
    RUNS_PER_THREAD = 8,
    OPEN_GROUPS = 61, /* a prime, so that the sizes of squares do not collide */
    MIXED_GROUP_BYTES = 1 << 18
};

/* A thread takes a run of consecutive blocks at a time. */
typedef struct {
    const host_routine *routine;
    const size_rules *rules;
    bad_block *report;
    const lane_kernel *in_lanes; /* or NULL */
    host_level level;
    int64_t run_length;
} run_plan;

static int64_t end_of_run(const run_plan *plan, int64_t run) {
    const int64_t end = (run + 1) * plan->run_length;
    return end < plan->routine->batch ? end : plan->routine->batch;
}

/* Blocks that the kernel turns down leave the group, and the rest go again. */
static void solve_group(const run_plan *plan, block_group *group, int count, const host_tools *tools) {
    const host_routine *routine = plan->routine;
    while (count > 0) {
        for (int lane = count; lane < plan->in_lanes->lanes; lane++)
            group->blocks[lane] = group->blocks[count - 1];
        group->count = count;
        const lane_set refused = plan->in_lanes->solve(routine->problem, group, tools->scratch);
        if (!refused)
            return;
        int kept = 0;
        for (int lane = 0; lane < count; lane++)
            if (refused >> lane & 1)
                routine->solve(routine->problem, group->blocks[lane], tools);
            else
                group->blocks[kept++] = group->blocks[lane];
        count = kept;
    }
}

static void solve_fixed_run(const void *context, int64_t run, void *scratch) {
    const run_plan *plan = context;
    const host_tools tools = {plan->level, scratch};
    const int64_t end = end_of_run(plan, run), lanes = plan->in_lanes ? plan->in_lanes->lanes : 1;
    for (int64_t first = run * plan->run_length; first < end; first += lanes) {
        if (!plan->in_lanes) {
            plan->routine->solve(plan->routine->problem, first, &tools);
            continue;
        }
        block_group group;
        for (int lane = 0; lane < MAX_LANES; lane++)
            group.blocks[lane] = first + lane;
        group.ahead = first + 2 * lanes <= end ? lanes : 0;
        solve_group(plan, &group, (int)(end - first < lanes ? end - first : lanes), &tools);
    }
}

typedef struct {
    int values[2 * MAX_RULES];
} block_shape;

/* Blocks of one shape that wait for their group to fill. */
typedef struct {
    block_shape shape;
    int count;
    block_group group;
} open_group;

static block_shape shape_of(const size_rules *rules, int64_t block) {
    block_shape shape = {{0}};
    for (int i = 0; i < MAX_RULES; i++) {
        shape.values[i] = rules->sizes[i].name ? extent_at(rules->sizes[i].values, block) : 0;
        shape.values[MAX_RULES + i] = rules->leading[i].name ? extent_at(rules->leading[i].values, block) : 0;
    }
    return shape;
}

static size_t place_of(const block_shape *shape) {
    size_t hash = 0;
    for (int i = 0; i < 2 * MAX_RULES; i++)
        hash = 7 * hash + (size_t)shape->values[i];
    return hash % OPEN_GROUPS;
}

static void close_group(const run_plan *plan, open_group *open, const host_tools *tools) {
    open->group.ahead = 0;
    if (open->count == 1)
        plan->routine->solve(plan->routine->problem, open->group.blocks[0], tools);
    else
        solve_group(plan, &open->group, open->count, tools);
    open->count = 0;
}

static void solve_mixed_run(const void *context, int64_t run, void *scratch) {
    const run_plan *plan = context;
    const host_routine *routine = plan->routine;
    const host_tools tools = {plan->level, scratch};
    open_group groups[OPEN_GROUPS];
    for (int i = 0; i < OPEN_GROUPS; i++)
        groups[i].count = 0;
    for (int64_t block = run * plan->run_length, end = end_of_run(plan, run); block < end; block++) {
        if (!shoal_host_block_has_work(plan->rules, block, plan->report))
            continue;
        const size_t bytes = plan->in_lanes ? plan->in_lanes->scratch_bytes(routine->problem, block) : 0;
        if (bytes == 0 || bytes > MIXED_GROUP_BYTES) {
            routine->solve(routine->problem, block, &tools);
            continue;
        }
        const block_shape shape = shape_of(plan->rules, block);
        open_group *open = &groups[place_of(&shape)];
        if (open->count > 0 && memcmp(&open->shape, &shape, sizeof shape) != 0)
            close_group(plan, open, &tools);
        open->shape = shape;
        open->group.blocks[open->count++] = block;
        if (open->count == plan->in_lanes->lanes)
            close_group(plan, open, &tools);
    }
    for (int i = 0; i < OPEN_GROUPS; i++)
        close_group(plan, &groups[i], &tools);
}

static int64_t rounded_up_quotient(int64_t dividend, int64_t divisor) {
    return (dividend - 1) / divisor + 1;
}

shoal_status shoal_host_run_routine(const routine_call *call, const size_rules *rules,
                                    const host_routine *routine) {
    return shoal_host_run_routine_after(call, NULL, rules, routine);
}

shoal_status shoal_host_run_routine_after(const routine_call *call, const first_pass *first,
                                          const size_rules *rules, const host_routine *routine) {
    run_plan plan = {.routine = routine, .rules = rules, .report = &call->queue->unreported};
    const shoal_status bad_level = shoal_host_level(call, &plan.level);
    if (bad_level)
        return bad_level;
    const lane_kernel *kernel = routine->in_lanes[plan.level];
    const size_t group_bytes = !kernel ? 0
                               : rules ? MIXED_GROUP_BYTES
                                       : kernel->scratch_bytes(routine->problem, 0);
    plan.in_lanes = group_bytes ? kernel : NULL;

    const int threads = shoal_host_threads(call, routine->batch, routine->operations_per_block);
    const int64_t unit = plan.in_lanes && !rules ? kernel->lanes : 1;
    plan.run_length =
        unit * rounded_up_quotient(routine->batch, threads > 1 ? unit * threads * RUNS_PER_THREAD : unit);
    return shoal_host_run_after(
        call, first, threads,
        &(const host_work){rules ? solve_mixed_run : solve_fixed_run, &plan,
                           rounded_up_quotient(routine->batch, plan.run_length), 0,
                           group_bytes > routine->scratch_bytes ? group_bytes : routine->scratch_bytes});
}
