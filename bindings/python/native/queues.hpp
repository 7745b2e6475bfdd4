// The queues that calls from Python borrow. There is one for each device and each call in progress, so their
// scratch does not grow with the caller's streams or threads.
#pragma once

#include <shoal/shoal.h>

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

// It waits for every stream, which would spoil a capture. So one that Python collects while `stream` is
// captured stays until the next goes, or until release_memory.
void destroy_operator(int device, void *stream, shoal_operator handle);

// Destroys the idle queues, whose work must have ended.
void release_memory();

} // namespace shoal::python
