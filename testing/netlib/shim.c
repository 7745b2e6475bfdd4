#include "netlib/shim.h"

#include "reference/workspace.h"

#include <dlfcn.h>

enum {
    EXIT_SKIPPED = 77,
    MAX_BATCH = 3,
    MAX_OPERANDS = 6,
    MAX_SIZE = 4096,
    ALIGNMENT = 16,
    ARENA_BYTES = 8 << 20
};

/* One allocation serves every call, at one copy each way. */
static shoal_queue queue;
static char *arena, *sent, *received;
static int (*size_arrays)[MAX_BATCH];

static shimmed *routines;

typedef struct {
    char *data;
    size_t offset, bytes; /* of its last copy in the arena */
} staged_operand;

static struct {
    shimmed *routine; /* NULL between calls */
    shim_call is, last;
    size_t used;
    int operand_count;
    staged_operand operands[MAX_OPERANDS];
} call;

void require(bool condition, const char *complaint) {
    if (condition)
        return;
    fprintf(stderr, "shim error: %s\n", complaint);
    exit(EXIT_FAILURE);
}

static void require_success(shoal_status status) {
    require(status == SHOAL_SUCCESS, shoal_last_error());
}

static void print_counts(void) {
    for (const shimmed *routine = routines; routine; routine = routine->next)
        fprintf(stderr, "shim count: %s %ld %ld %ld %ld %ld\n", routine->symbol, routine->served[BATCHED],
                routine->served[STRIDED], routine->served[VBATCHED], routine->queries,
                routine->left_to_lapack);
}

static void *queue_memory(size_t bytes) {
    void *memory = NULL;
    require_success(shoal_malloc(queue, &memory, bytes));
    return memory;
}

static void open_queue(void) {
    const shoal_status status = shoal_queue_create(&queue);
    if (status == SHOAL_ERROR_NO_DEVICE) {
        fprintf(stderr, "shim skip: %s\n", shoal_last_error());
        exit(EXIT_SKIPPED);
    }
    require_success(status);
    shoal_backend backend = SHOAL_BACKEND_HOST;
    require_success(shoal_queue_get_backend(queue, &backend));
    fprintf(stderr, "shim backend: %s\n", backend == SHOAL_BACKEND_CUDA ? "cuda" : "host");

    static int sizes[MAX_SIZE + 1][MAX_BATCH];
    for (int size = 0; size <= MAX_SIZE; size++)
        for (int block = 0; block < MAX_BATCH; block++)
            sizes[size][block] = size;
    size_arrays = queue_memory(sizeof sizes);
    require_success(shoal_copy(queue, size_arrays, sizes, sizeof sizes));
    arena = queue_memory(ARENA_BYTES);
    sent = zeros_or_exit(ARENA_BYTES, 1);
    received = zeros_or_exit(ARENA_BYTES, 1);
    atexit(print_counts);
}

static void look_up(shimmed *routine) {
    void *address = dlsym(RTLD_NEXT, routine->symbol);
    require(address != NULL, "the tester's libraries lack a routine that it calls");
    memcpy(&routine->original, &address, sizeof address);
    const char *selection = getenv("SHOAL_NETLIB_ROUTINES");
    routine->is_selected = selection && strstr(selection, routine->symbol);
    if (routine->is_selected)
        routine->next = routines, routines = routine;
}

bool begin_call(shimmed *routine, const int *lwork) {
    if (!routine->original)
        look_up(routine);
    if (!routine->is_selected || call.routine)
        return false;
    if (lwork && *lwork == -1) {
        routine->queries++;
        return false;
    }
    if (!queue)
        open_queue();
    /* Counting in turn would tie each form to one option of the testers' loops, many of which run to 3. */
    const long calls = routine->served[BATCHED] + routine->served[STRIDED] + routine->served[VBATCHED];
    const long turn = calls + calls / 7;
    call.routine = routine;
    call.is = (shim_call){queue, (call_form)(turn % FORM_COUNT), 1 + calls / 5 % MAX_BATCH};
    call.used = 0, call.operand_count = 0;
    return true;
}

bool begin_call_if(bool shoal_has_its_options, shimmed *routine, const int *lwork) {
    if (!begin_call(routine, lwork))
        return false;
    if (!shoal_has_its_options)
        routine->left_to_lapack++, call.routine = NULL;
    return shoal_has_its_options;
}

void keep_last_form(void) {
    if (call.last.queue)
        call.is = call.last;
}

static size_t reserve(size_t bytes) {
    const size_t offset = call.used;
    call.used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    require(call.used <= ARENA_BYTES, "the operands are too large for the shim");
    return offset;
}

staged stage(const void *data, size_t count, size_t element_size) {
    require(call.operand_count < MAX_OPERANDS, "the call has too many operands for the shim");
    const size_t batch = (size_t)call.is.batch, bytes = count * element_size;
    const size_t pointers = reserve(batch * sizeof(void *)), base = reserve(batch * bytes);
    for (size_t block = 0; block < batch; block++) {
        const void *start = arena + base + block * bytes;
        memcpy(sent + pointers + block * sizeof start, &start, sizeof start);
        memcpy(sent + base + block * bytes, data, bytes);
    }
    call.operands[call.operand_count++] = (staged_operand){(char *)data, base + (batch - 1) * bytes, bytes};
    return (staged){arena + base, arena + pointers, count ? (int64_t)count : 1};
}

const int *each(int size) {
    require(size >= 0 && size <= MAX_SIZE, "a size is out of the shim's range");
    return size_arrays[size];
}

shim_call send_operands(void) {
    require_success(shoal_copy(queue, arena, sent, call.used));
    return call.is;
}

/* Only what has changed, since in LAPACK one operand can lie between the columns of another. */
static void pass_on_changes(staged_operand operand) {
    for (size_t i = 0; i < operand.bytes; i += sizeof(float))
        if (memcmp(received + operand.offset + i, sent + operand.offset + i, sizeof(float)) != 0)
            memcpy(operand.data + i, received + operand.offset + i, sizeof(float));
}

void end_call(shoal_status status) {
    require_success(status);
    /* That is where _vbatched reports a block that it has refused. */
    if (call.is.form == VBATCHED)
        require_success(shoal_queue_sync(queue));
    require_success(shoal_copy(queue, received, arena, call.used));
    for (int i = 0; i < call.operand_count; i++)
        pass_on_changes(call.operands[i]);
    call.routine->served[call.is.form]++;
    call.last = call.is;
    call.routine = NULL;
}
