// libcu++'s pipelines, with its sizes.
#pragma cu2cl needs cuda_pipeline
#include "copy_overloads.inc"

namespace cu2cl {

template <class Unit, class Group>
void start_copies(const Group& group, Unit* to, const Unit* from, size_t bytes) {
    for (size_t i = group.thread_rank(); i * sizeof(Unit) < bytes; i += group.size()) start_copy(to + i, from + i);
}

// A place in a ring of stages, and the parity of the phase that is awaited there.
struct Cursor {
    unsigned char stage;
    bool parity;

    void advance(unsigned stages) {
        stage = (stage + 1) % stages;
        if (stage == 0) parity = !parity;
    }
};

}  // namespace cu2cl

namespace cuda {

enum class pipeline_role { producer, consumer };

template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
    // For each stage, whether it is filled and whether it is used up. Last, who has not quit.
    cu2cl::Phases<Scope> __phases[2 * Stages + 1];

    pipeline_shared_state() = default;
    pipeline_shared_state(const pipeline_shared_state&) = delete;
    pipeline_shared_state& operator=(const pipeline_shared_state&) = delete;
};

template <thread_scope Scope> class pipeline {
    using Phases = cu2cl::Phases<Scope>;

    Phases* phases;
    // Producers begin with stages that count as used up.
    cu2cl::Cursor head = {0, true}, tail = {0, false};
    unsigned char stages;
    bool is_active = true;

public:
    template <class Group>
    pipeline(const Group& group, Phases* phases, unsigned stages, unsigned producers, unsigned consumers)
        : phases(phases), stages(stages) {
        if (group.thread_rank() == 0) {
            for (unsigned i = 0; i < 2 * stages; i++) phases[i] = Phases::of(i % 2 ? consumers : producers);
            phases[2 * stages] = Phases::of(group.size());
        }
        group.sync();
    }
    pipeline(pipeline&&) = default;
    ~pipeline() {
        if (is_active) quit();
    }

    bool quit() {
        is_active = false;
        return phases[2 * stages].arrive() / 2 == 1;
    }

    void producer_acquire() { phases[2 * head.stage + 1].wait(head.parity); }
    void consumer_wait() { phases[2 * tail.stage].wait(tail.parity); }

    void producer_commit() {
        cu2cl::finish_copies();
        phases[2 * head.stage].arrive();
        head.advance(stages);
    }

    void consumer_release() {
        phases[2 * tail.stage + 1].arrive();
        tail.advance(stages);
    }
};

template <> class pipeline<thread_scope_thread> {
    // The batches that were committed, and those that were waited for.
    unsigned char committed = 0, awaited = 0;

public:
    pipeline() = default;
    pipeline(pipeline&&) = default;

    bool quit() { return true; }
    void producer_acquire() {}
    void consumer_release() {}

    void producer_commit() {
        cu2cl::commit_copies();
        committed++;
    }

    void consumer_wait() {
        if (awaited != committed) __wait_prior(committed - awaited - 1);
    }

    void __wait_prior(unsigned char left) {
        cu2cl::await_copies(left);
        awaited = committed - left;
    }
};

inline pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <class Group, thread_scope Scope, unsigned char Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state) {
    return pipeline<Scope>(group, state->__phases, Stages, group.size(), group.size());
}

template <class Group, thread_scope Scope, unsigned char Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, size_t producers) {
    return pipeline<Scope>(group, state->__phases, Stages, producers, group.size() - producers);
}

template <class Group, thread_scope Scope, unsigned char Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, pipeline_role role) {
    auto& producers = state->__phases[0].expected;
    if (group.thread_rank() == 0) producers.word = 0;
    group.sync();
    if (role == pipeline_role::producer) producers.add(1);
    group.sync();
    // Only the first thread's count is used.
    return make_pipeline(group, state, group.thread_rank() == 0 ? producers.word : 0);
}

template <unsigned char Left> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>& pipeline) {
    pipeline.__wait_prior(Left);
}

template <thread_scope Scope> void pipeline_producer_commit(pipeline<thread_scope_thread>&, barrier<Scope>&) {
    cu2cl::finish_copies();
}

COPY_OVERLOADS(thread_scope Scope, pipeline<Scope>, cu2cl::start_copies)

}  // namespace cuda
