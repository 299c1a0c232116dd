// Lends managed memory to streams, and takes it back.
#include "memory/managed.h"

#include <algorithm>
#include <set>

#include "graphs/capture.h"

namespace cu2cl {
namespace {

struct Borrower {
    // Its first and last commands since the memory was lent, or zero.
    uint64_t first = 0, last = 0;
};

struct Loan {
    Allocation* allocation;
    bool is_lent = false;
    // The latest mapping or unmapping.
    cl::SharedEvent change{};
    // Every stream that has used it.
    std::map<std::weak_ptr<Stream>, Borrower, std::owner_less<>> borrowers{};
    std::vector<std::shared_future<void>> holds{};
    // With `cudaMemAttachSingle`, the one stream that may use it.
    unsigned attachment = cudaMemAttachGlobal;
    std::weak_ptr<Stream> attached_stream{};
};

struct Loans {
    std::map<const Allocation*, Loan> all;
    std::set<Loan*> lent;
    // Mappings that may not be done.
    std::vector<cl::SharedEvent> returns;
};

Loans& loans_of(const Device& device) {
    static auto* const by_device = new std::map<const Device*, Loans>;
    return (*by_device)[&device];
}

Loan* loan_of(const Allocation& allocation) {
    if (!allocation.is_managed()) return nullptr;
    auto& all = loans_of(*allocation.device).all;
    const auto found = all.find(&allocation);
    return found == all.end() ? nullptr : &found->second;
}

size_t mapped_bytes(const Allocation& allocation) {
    return allocation.start + allocation.bytes - static_cast<char*>(allocation.block);
}

cl::Status enqueue_unmap(cl::Queue queue, const Allocation& allocation, cl::Event* event) {
    return allocation.device->memory->unmap(queue, allocation.block, event);
}

cl::SharedEvent enqueue_map(cl::Queue queue, const Allocation& allocation) {
    if (allocation.mirror) allocation.mirror->fetch();
    cl::Event event;
    cl::check(
        allocation.device->memory->map(queue, allocation.block, mapped_bytes(allocation), &event),
        "mapping managed memory");
    cl::Flush(queue);
    return cl::own(event);
}

// A stream that is gone had finished.
uint64_t finished_serial_of(const std::weak_ptr<Stream>& weak) {
    const auto stream = weak.lock();
    return stream ? stream->finished_serial : UINT64_MAX;
}

// Without `concurrentManagedAccess` the host may use it only when all its commands are done. Many
// programs do not ask, and read once the first is; so the host waits for the rest, unless one of
// them may be waiting for the host.
bool is_due(const Loan& loan) {
    bool has_been_used = false;
    for (const auto& [weak, borrower] : loan.borrowers) {
        const uint64_t finished = finished_serial_of(weak);
        if (borrower.last > finished && weak.lock()->polling_serial > finished) return false;
        has_been_used |= borrower.first && borrower.first <= finished;
    }
    return has_been_used;
}

// It is mapped behind the commands that still use it.
void start_return(Loan& loan) {
    Device& device = *loan.allocation->device;
    Stream* busy = nullptr;
    for (auto entry = loan.borrowers.begin(); entry != loan.borrowers.end();) {
        auto& [weak, borrower] = *entry;
        if (borrower.last > finished_serial_of(weak)) {
            Stream& stream = *weak.lock();
            if (busy) enqueue_barrier(*busy, enqueue_marker(stream));
            if (!busy) busy = &stream;
        }
        borrower = {};
        entry = weak.expired() ? loan.borrowers.erase(entry) : ++entry;
    }
    loan.is_lent = false;
    loans_of(device).lent.erase(&loan);
    loan.change = enqueue_map(busy ? busy->queue : device.service, *loan.allocation);
    loans_of(device).returns.push_back(loan.change);
}

const std::shared_future<void>* hold_of(const Allocation& allocation) {
    Loan* const loan = loan_of(allocation);
    if (!loan) return nullptr;
    const auto has_ended = [](const std::shared_future<void>& hold) {
        return hold.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    auto& holds = loan->holds;
    holds.erase(std::remove_if(holds.begin(), holds.end(), has_ended), holds.end());
    return holds.empty() ? nullptr : &holds[0];
}

void await(const cl::SharedEvent event) {
    const Unlocked unlocked;
    cl::wait(event);
}

Allocation& managed_allocation(const void* pointer, size_t bytes) {
    Allocation* const allocation = find_allocation(pointer);
    require(allocation && allocation->is_managed() && bytes <= allocation->bytes_from(pointer));
    return *allocation;
}

}  // namespace

void add_managed(Allocation& allocation) {
    if (!allocation.is_managed() || allocation.device->is_fine_grained || !allocation.block) return;
    cl::wait(enqueue_map(allocation.device->service, allocation));
    Loan& loan = loans_of(*allocation.device).all[&allocation] = {&allocation};
    if (allocation.flags) loan.attachment = allocation.flags;
}

void remove_managed(Allocation& allocation) {
    Loan* const loan = loan_of(allocation);
    if (!loan) return;
    Device& device = *allocation.device;
    if (!loan->is_lent) {
        if (loan->change) cl::wait(loan->change);
        enqueue_unmap(device.service, allocation, nullptr);
        cl::Finish(device.service);
    }
    loans_of(device).lent.erase(loan);
    loans_of(device).all.erase(&allocation);
}

std::vector<Allocation*> managed_for(const Stream& stream) {
    std::vector<Allocation*> reached;
    for (const auto& [key, loan] : loans_of(stream.device).all) {
        // The memory of a stream that is gone is everyone's again.
        const SharedStream owner = loan.attached_stream.lock();
        const bool is_others = owner && !owner->is_destroyed && owner.get() != &stream;
        if (loan.attachment != cudaMemAttachHost && !is_others) reached.push_back(loan.allocation);
    }
    return reached;
}

ManagedHold::ManagedHold(Stream& stream) {
    const std::shared_future<void> hold = end.get_future();
    for (auto& [allocation, loan] : loans_of(stream.device).all) {
        if (!loan.borrowers.count(stream.weak_from_this())) continue;
        hold_of(*allocation);
        loan.holds.push_back(hold);
        if (loan.is_lent && !stream.device.fatal_error) start_return(loan);
    }
}

bool is_held(const Allocation& allocation) { return hold_of(allocation); }

bool await_hold(const Allocation& allocation) {
    if (!is_held(allocation)) return false;
    const std::shared_future<void> hold = *hold_of(allocation);
    const Unlocked unlocked;
    hold.wait();
    return true;
}

void lend(Stream& stream, Allocation& allocation) {
    Loan* const loan = loan_of(allocation);
    if (!loan) return;
    Borrower& borrower = loan->borrowers[stream.weak_from_this()];
    if (!borrower.first && loan->change && !cl::is_complete(loan->change))
        enqueue_barrier(stream, loan->change);
    if (!loan->is_lent) {
        cl::Event event;
        note_command(stream, enqueue_unmap(stream.queue, allocation, &event),
                     "unmapping managed memory", nullptr);
        loan->change = cl::own(event);
        loan->is_lent = true;
        loans_of(stream.device).lent.insert(loan);
    }
    borrower.last = stream.serial + 1;
    if (!borrower.first) borrower.first = borrower.last;
}

bool return_managed(Device& device, bool may_wait) {
    Loans& loans = loans_of(device);
    if (device.fatal_error || (loans.lent.empty() && loans.returns.empty())) return true;
    for (Loan* loan : std::set<Loan*>(loans.lent)) {
        if (is_due(*loan)) start_return(*loan);
    }
    if (may_wait) {
        for (const cl::SharedEvent& mapping : std::vector(loans.returns)) await(mapping);
    }
    auto& returns = loans.returns;
    for (const cl::SharedEvent& mapping : returns) {
        if (cl::status_of(mapping) < 0)
            lose_device(device, {cudaErrorIllegalAddress, "managed memory could not be mapped"});
    }
    returns.erase(std::remove_if(returns.begin(), returns.end(), cl::is_complete), returns.end());
    return may_wait || returns.empty();
}

bool reclaim(Allocation& allocation) {
    Loan* const loan = loan_of(allocation);
    if (loan && loan->is_lent) start_return(*loan);
    if (!loan || !loan->change || cl::is_complete(loan->change)) return false;
    await(loan->change);
    return true;
}

}  // namespace cu2cl

using namespace cu2cl;

cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void* pointer, size_t bytes,
                                     unsigned flags) {
    return call(__func__, [&] {
        const SharedStream stream = find_stream(handle);
        const Allocation& allocation = managed_allocation(pointer, bytes);
        require(allocation.start == pointer && (bytes == 0 || bytes == allocation.bytes));
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && !stream->is_default()));
        begin_operation(*stream);
        submit(*stream, [=](Stream& reached) {
            Loan* const loan = loan_of(managed_allocation(pointer, 0));
            if (!loan) return;
            loan->attachment = flags;
            loan->attached_stream.reset();
            if (flags == cudaMemAttachSingle) loan->attached_stream = reached.weak_from_this();
            if (flags != cudaMemAttachGlobal && loan->is_lent) start_return(*loan);
        });
    });
}

// Only the driver knows where managed memory is. A prefetch still takes its place in its stream.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int, cudaStream_t handle) {
    return call(__func__, [&] {
        const SharedStream stream = find_stream(handle);
        managed_allocation(pointer, bytes);
        if (!is_capturing(*stream)) begin_operation(*stream);
    });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, int) {
    return call(__func__, [&] { managed_allocation(pointer, bytes); });
}
