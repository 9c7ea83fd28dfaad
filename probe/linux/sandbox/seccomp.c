/* Does a seccomp filter stand between us and the calls that profilers make? */
#include "base/text.h"
#include "probe/linux/survey.h"

#include <errno.h>

static const struct call {
    const char *fact;
    enum host_trial trial;
    const char *sysctl; /* exists only if the kernel has the call */
} calls[] = {
    {"seccomp.perf_event_open", TRIAL_FILTER_PERF, "kernel.perf_event_paranoid"},
    {"seccomp.ptrace", TRIAL_FILTER_PTRACE, NULL},
    {"seccomp.bpf", TRIAL_FILTER_BPF, "kernel.unprivileged_bpf_disabled"},
    {"seccomp.process_vm_readv", TRIAL_FILTER_VM_READ, NULL},
};

/* Before 5.19 the kernel refused every bpf() of an unprivileged caller, as a filter would. */
static bool kernel_refuses_bpf(const struct survey *survey)
{
    const struct facts *facts = survey->facts;
    bool capable = facts_true(facts, "user.in_user_namespace") != TRUTH_YES &&
                   (facts_has(facts, "user.capabilities", "CAP_SYS_ADMIN") == TRUTH_YES ||
                    facts_has(facts, "user.capabilities", "CAP_BPF") == TRUTH_YES);
    return !capable && facts_above(facts, "kernel.unprivileged_bpf_disabled", 0) == TRUTH_YES &&
           text_compare_versions(survey->self.release, "5.19") < 0;
}

/* The arguments are nonsense, so the kernel's own answer is a complaint about them. */
static const char *name_answer(const struct survey *survey, const struct call *call, int result)
{
    switch (result) {
    case EINVAL:
    case EFAULT:
    case ESRCH:
    case E2BIG:
        return "allow";
    case HOST_KILLED:
        return "kill";
    case ENOSYS:
        return call->sysctl && facts_exists(survey->facts, call->sysctl) == TRUTH_NO ? "allow"
                                                                                     : "enosys";
    case EPERM:
        return call->trial == TRIAL_FILTER_BPF && kernel_refuses_bpf(survey) ? NULL : "eperm";
    case HOST_NOT_TRIED:
        return NULL;
    default:
        return "other";
    }
}

/* An emulator's ENOSYS looks like a filter's, and without a filter no call has been tried. */
static void rule_out_emulator(struct survey *survey)
{
    if (survey->filtered && facts_is(survey->facts, "seccomp.ptrace", "enosys") != TRUTH_YES) {
        return;
    }
    bool emulated = survey_try(survey, "trial.native", TRIAL_NATIVE) == ENOSYS;
    for (size_t i = 0; emulated && i < ARRAY_LEN(calls); i++) {
        if (facts_is(survey->facts, calls[i].fact, "enosys") == TRUTH_YES) {
            facts_set_unknown(survey->facts, calls[i].fact, "an emulator answers the call");
        }
    }
}

/* Nothing in a container says which release started it, but its filter's age can be seen. */
static void date_filter(struct survey *survey)
{
    struct facts *facts = survey->facts;
    bool stops = false;
    for (size_t i = 0; i < ARRAY_LEN(calls); i++) {
        stops = stops || (facts_string(facts, calls[i].fact) &&
                          facts_is(facts, calls[i].fact, "allow") == TRUTH_NO);
    }
    if (stops && cJSON_GetArraySize(facts_get(facts, "container.marks")) > 0) {
        int result = survey->host->trial(survey->host->context, TRIAL_FILTER_PKEY, 0, true);
        if (result == EPERM || result == EINVAL || result == ENOSYS) {
            facts_set_string(facts, "seccomp.pkey_free", result == EPERM ? "eperm" : "allow");
        }
    }
}

/* A security module answers where the filter has let the call through. */
static void try_tracing_child(struct survey *survey)
{
    const struct facts *facts = survey->facts;
    if (facts_is(facts, "seccomp.ptrace", "allow") == TRUTH_YES &&
        (facts_true(facts, "user.apparmor_confined") == TRUTH_YES ||
         facts_is(facts, "kernel.selinux", "enforcing") == TRUTH_YES)) {
        survey_store_trial(survey, "trial.trace_child",
                           survey->host->trial(survey->host->context, TRIAL_TRACE_CHILD, 0, true));
    }
}

void survey_seccomp(struct survey *survey)
{
    const struct host *host = survey->host;
    for (size_t i = 0; i < ARRAY_LEN(calls); i++) {
        const char *answer = "allow";
        if (survey->filtered) {
            int result = host->trial(host->context, calls[i].trial, 0, true);
            answer = name_answer(survey, &calls[i], result);
            if (!answer && result == EPERM) {
                survey_store_trial(survey, "trial.bpf", result);
            }
        }
        if (calls[i].trial == TRIAL_FILTER_BPF && text_equal(answer, "allow") &&
            facts_exists(survey->facts, calls[i].sysctl) == TRUTH_NO) {
            facts_set_null(survey->facts, calls[i].fact);
        } else if (answer) {
            facts_set_string(survey->facts, calls[i].fact, answer);
        } else {
            facts_set_unknown(survey->facts, calls[i].fact,
                              "a filter's answer could not be told from the kernel's");
        }
    }
    rule_out_emulator(survey);
    date_filter(survey);
    try_tracing_child(survey);
}
