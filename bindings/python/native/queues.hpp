// The queues that calls from Python borrow. There is one for each device and each call in progress, so their
// scratch does not grow with the caller's streams or threads.
#pragma once

#include <shoal/queue.h>

namespace shoal::python {

constexpr int host_device = -1;

class BorrowedQueue {
public:
    BorrowedQueue(int device, void *stream);
    ~BorrowedQueue();
    BorrowedQueue(const BorrowedQueue &) = delete;
    BorrowedQueue &operator=(const BorrowedQueue &) = delete;

    operator shoal_queue() const { return queue; }

private:
    int device;
    shoal_queue queue = nullptr;
};

// Their work must have ended.
void destroy_idle_queues();

} // namespace shoal::python
