/* The kernel's ptrace access check, step by step, so that each reason gets a name. */
#include "base/json.h"
#include "base/text.h"
#include "rules/derive/derive.h"

static enum truth passed(const struct facts *facts, const char *trial)
{
    return truth_of(facts_is(facts, trial, "ok") == TRUTH_YES);
}

static bool failed(const struct facts *facts, const char *trial)
{
    return facts_is(facts, trial, "ok") == TRUTH_NO;
}

static enum truth target_is_outside(const struct facts *facts)
{
    if (facts_is(facts, "target.kind", "process") != TRUTH_YES) {
        return TRUTH_NO;
    }
    return truth_and(facts_true(facts, "user.in_user_namespace"),
                     truth_not(facts_true(facts, "target.same_user_namespace")));
}

static enum truth target_holds_more(const struct facts *facts)
{
    const cJSON *held = facts_get(facts, "target.capabilities");
    enum truth more = held ? TRUTH_NO : TRUTH_UNKNOWN;
    JSON_EACH(capability, held) {
        more = truth_or(more,
                        truth_not(facts_has(facts, "user.capabilities", capability->valuestring)));
    }
    return more;
}

/* Reading a process's maps and attaching to it share these steps. Returns whether any fails. */
static enum truth derive_credentials(struct facts *facts, enum truth plain)
{
    enum truth denied = truth_and(
        plain, truth_not(truth_or(passed(facts, "trial.inspect"), passed(facts, "trial.attach"))));
    enum truth same_user = facts_true(facts, "target.same_user");
    const struct {
        const char *name;
        enum truth fails;
    } steps[] = {
        {"attach.other_user", truth_not(same_user)},
        {"attach.undumpable", truth_not(facts_true(facts, "target.dumpable"))},
        {"attach.outside_namespace", target_is_outside(facts)},
        /* Of another user's process this is no news: root's all hold capabilities. */
        {"attach.more_capable", truth_and(same_user, target_holds_more(facts))},
    };
    enum truth any = TRUTH_NO;
    for (size_t i = 0; i < ARRAY_LEN(steps); i++) {
        derive_truth(facts, steps[i].name, truth_and(denied, steps[i].fails));
        any = truth_or(any, facts_true(facts, steps[i].name));
    }
    return any;
}

static void derive_yama(struct facts *facts, enum truth plain)
{
    enum truth restricted = truth_and(facts_above(facts, "kernel.ptrace_scope", 0), plain);
    enum truth sealed = facts_above(facts, "kernel.ptrace_scope", 2);
    /* A target may have opted in with PR_SET_PTRACER, which only the trial can show. */
    derive_truth(facts, "attach.yama",
                 truth_and(truth_or(restricted, sealed), truth_not(passed(facts, "trial.attach"))));
    enum truth lacks = truth_not(facts_has(facts, "user.capabilities", "CAP_SYS_PTRACE"));
    derive_truth(facts, "attach.yama_stops_launch",
                 truth_or(sealed, truth_and(facts_above(facts, "kernel.ptrace_scope", 1), lacks)));
}

/* The file is its process's owner's alone, or root's if that process is not dumpable. */
static enum truth memory_file_is_closed(const struct facts *facts)
{
    long long ours = 0;
    long long theirs = 0;
    enum truth foreign = truth_not(facts_true(facts, "target.same_user"));
    if (facts_int(facts, "user.uid", &ours) && facts_int(facts, "target.uid", &theirs)) {
        foreign = truth_of(ours != theirs);
    }
    enum truth roots = truth_and(truth_not(facts_true(facts, "target.dumpable")),
                                 facts_above(facts, "user.uid", 0));
    return truth_and(truth_or(foreign, roots),
                     truth_not(facts_has(facts, "user.capabilities", "CAP_DAC_OVERRIDE")));
}

/* What is known of a target's insides shows that it has some, and that we can see them. */
static void derive_visibility(struct facts *facts)
{
    if (facts_exists(facts, "target.runtime") == TRUTH_YES ||
        facts_true(facts, "target.dumpable") == TRUTH_YES) {
        derive_truth(facts, "target.kernel_thread", TRUTH_NO);
        derive_truth(facts, "target.main_thread_ended", TRUTH_NO);
    }
    if (facts_get(facts, "target.same_user")) {
        derive_truth(facts, "target.hidden", TRUTH_NO);
    }
}

void derive_attach(struct facts *facts)
{
    /* The capability counts in the target's user namespace, so not for one outside ours. */
    derive_truth(facts, "user.may_trace_any",
                 truth_and(facts_has(facts, "user.capabilities", "CAP_SYS_PTRACE"),
                           truth_not(target_is_outside(facts))));
    enum truth plain = truth_not(facts_true(facts, "user.may_trace_any"));
    derive_yama(facts, plain);
    if (facts_is(facts, "target.kind", "process") != TRUTH_YES) {
        return;
    }
    derive_visibility(facts);
    derive_truth(facts, "attach.memory_file_closed", memory_file_is_closed(facts));
    bool explained = derive_credentials(facts, plain) == TRUTH_YES ||
                     facts_true(facts, "target.outside_profile") == TRUTH_YES ||
                     (facts_true(facts, "target.hidden") == TRUTH_YES && plain != TRUTH_NO);
    bool unreadable = failed(facts, "trial.inspect") && !explained;
    bool refused = failed(facts, "trial.attach") && !explained &&
                   facts_true(facts, "attach.yama") != TRUTH_YES;
    derive_string(facts, "attach.refusal", unreadable ? "inspect" : refused ? "attach" : "none");
}
