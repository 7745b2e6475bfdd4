#include "queues.hpp"

#include "precision.hpp"

#include <map>
#include <mutex>
#include <vector>

namespace shoal::python {
namespace {

struct IdleQueues {
    std::mutex lock;
    std::map<int, std::vector<shoal_queue>> by_device;
};

// Never destroyed, since operators borrow a queue while the interpreter ends.
IdleQueues &idle() {
    static auto *const queues = new IdleQueues;
    return *queues;
}

// By device. The GIL guards them.
std::map<int, std::vector<shoal_operator>> &unwanted_operators() {
    static auto *const operators = new std::map<int, std::vector<shoal_operator>>;
    return *operators;
}

shoal_queue take_idle(int device) {
    const std::lock_guard held(idle().lock);
    std::vector<shoal_queue> &queues = idle().by_device[device];
    if (queues.empty())
        return nullptr;
    shoal_queue last = queues.back();
    queues.pop_back();
    return last;
}

} // namespace

// A host queue holds nothing, and a new one follows OpenMP's current number of threads.
BorrowedQueue::BorrowedQueue(int its_device, void *stream) : device(its_device) {
    if (device == host_device)
        expect_success(shoal_queue_create_host(&queue, 0));
    else if ((queue = take_idle(device)))
        expect_success(shoal_queue_set_stream(queue, stream));
    else
        expect_success(shoal_queue_create_cuda(&queue, device, stream));
}

BorrowedQueue::~BorrowedQueue() {
    if (device == host_device) {
        shoal_queue_destroy(queue);
        return;
    }
    const std::lock_guard held(idle().lock);
    idle().by_device[device].push_back(queue);
}

void destroy_operator(int device, void *stream, shoal_operator handle) {
    std::vector<shoal_operator> &unwanted = unwanted_operators()[device];
    unwanted.push_back(handle);
    const BorrowedQueue queue(device, stream);
    while (!unwanted.empty() && shoal_operator_destroy(queue, unwanted.back()) != SHOAL_ERROR_CAPTURING)
        unwanted.pop_back();
}

void release_memory() {
    for (const auto &[device, unwanted] : unwanted_operators())
        destroy_operator(device, nullptr, nullptr);
    const std::lock_guard held(idle().lock);
    for (auto &[device, queues] : idle().by_device)
        for (; !queues.empty(); queues.pop_back()) {
            shoal_queue_set_stream(queues.back(), nullptr);
            if (const shoal_status status = shoal_queue_destroy(queues.back());
                status == SHOAL_ERROR_CAPTURING)
                throw LibraryError(status);
        }
}

} // namespace shoal::python
