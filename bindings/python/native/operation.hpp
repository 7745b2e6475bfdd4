// What every array library needs to know of an operation, and how its arrays become a call.
#pragma once

#include "call.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace shoal::python {

enum class Kind { scalar, real, integer };
enum class Order { by_rows, by_columns };

// An input or a result. Each letter of `axes` names the size of one of a block's axes. The results may also
// use p for the smaller of m and n, i for the first option, and e for n - i.
struct Slot {
    std::string_view axes;
    Kind kind = Kind::scalar;
    Order order = Order::by_rows; // of a result
};

// How an operation's last result marks a block that has failed.
enum class Mark { none, not_zero, negative };

struct Operation {
    const char *name;
    void (*run)(const Call &call);
    std::vector<Slot> inputs, results;
    Mark mark = Mark::none;
    const char *failure = "";
    int reusable = -1;          // the input whose memory the first result may take
    bool is_along_axis = false; // the first option is the number of axes that follow a block's
};

const std::vector<Operation> &operations();

struct BlockFailure : std::runtime_error {
    std::vector<int64_t> index;

    BlockFailure(const Operation &operation, std::vector<int64_t> its_index);
};

// The sizes that an operation's inputs agree on. shoal/_shapes.py has the same rules, with their messages.
class Shapes {
public:
    // Nothing if they do not agree, or if their elements are not those of one precision.
    static std::optional<Shapes> of(const Operation &operation, const Array *inputs, const double *options);

    // Its data is NULL.
    Array layout_of(const Slot &result) const;

    // `results` have their layouts. With `checks` it waits for them, and throws if a block has failed.
    void run(shoal_queue queue, bool is_on_host, Allocator allocate, const Array *inputs,
             const Array *results, bool checks) const;

private:
    const Operation *operation;
    Element precision;
    double options[most_options];
    int trailing; // axes of the batch that follow a block's
    Axes batch;   // from the last
    int64_t size_of_letter['z' - 'a' + 1];

    int64_t &size_of(char letter) { return size_of_letter[letter - 'a']; }
    Element element_of(Kind kind) const;
    bool take_in(const Slot &slot, const Array &input);
    Operand operand_of(const Slot &slot, const Array &array) const;
    void check(const Call &call) const;
};

} // namespace shoal::python
