#include "stress/streams.h"

const bool has_streams = false;

shoal_status open_stream_queue(shoal_queue *queue) {
    return shoal_queue_create_cuda(queue, 0, NULL);
}

shoal_status close_stream_queue(shoal_queue queue) {
    return shoal_queue_destroy(queue);
}

void run_in_graph(prepared_case prepared, shoal_queue queue) {
    (void)prepared, (void)queue;
    fail_case(__FILE__, __LINE__, "this build has no graphs");
}
