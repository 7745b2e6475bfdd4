/* What the stress test needs of CUDA itself. streams_absent.c stands in where there is none, as on the SIMT
 * runner. */
#ifndef TESTING_STRESS_STREAMS_H
#define TESTING_STRESS_STREAMS_H

#include "stress/cases.h"

extern const bool has_streams;

/* A queue on a new stream of the current device. Closing one may wait for the device, and so spoil any
 * capture. */
shoal_status open_stream_queue(shoal_queue *queue);
shoal_status close_stream_queue(shoal_queue queue);

/* Captures the call, which must not write meanwhile. Then launches its graph twice, on the same inputs. */
void run_in_graph(prepared_case prepared, shoal_queue queue);

#endif
