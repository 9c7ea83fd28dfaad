/* The kernel's rules for perf events, kernel addresses, tracefs and BPF. */
#include "base/text.h"
#include "rules/derive/derive.h"
#include "rules/derive/kernels.h"

/* One kind of perf_event_open: what was tried, and the names for what follows. */
struct request {
    const char *trial, *too_paranoid, *refusal;
};

static const struct request user_mode = {"trial.perf_user", "perf.paranoid_stops_all",
                                         "perf.refusal"};
static const struct request kernel_mode = {"trial.perf_kernel", "perf.paranoid_stops_kernel",
                                           "perf.kernel_refusal"};
static const struct request cpu_wide = {"trial.perf_system", "perf.paranoid_stops_system",
                                        "perf.system_refusal"};

static enum truth paranoid_above(const struct facts *facts, int level)
{
    return facts_above(facts, "kernel.perf_event_paranoid", level);
}

/* A trial that passed overrules the setting. One that failed for another reason is a refusal. */
static enum truth judge_request(struct facts *facts, const struct request *request,
                                enum truth by_setting)
{
    const char *trial = facts_string(facts, request->trial);
    enum truth stopped = text_equal(trial, "ok") ? TRUTH_NO : by_setting;
    derive_truth(facts, request->too_paranoid, stopped);
    stopped = facts_true(facts, request->too_paranoid);

    bool denied = text_equal(trial, "EACCES");
    if (!trial || text_equal(trial, "ok") || (denied && stopped == TRUTH_YES)) {
        derive_string(facts, request->refusal, "none");
    } else if (!denied || stopped == TRUTH_NO) {
        bool policy = denied || text_equal(trial, "EPERM") || text_equal(trial, "killed");
        derive_string(facts, request->refusal, policy ? "policy" : "error");
    }
    return stopped;
}

/* Whether perf_event_paranoid is at a level that some distributions add, and that stops us. */
static enum truth is_closed(const struct facts *facts, enum truth admin)
{
    /* A refusal shows the patch in a kernel that is not known for it, unless SELinux explains it.
     */
    bool refused = facts_is(facts, "trial.perf_user", "EACCES") == TRUTH_YES &&
                   facts_is(facts, "kernel.selinux", "enforcing") != TRUTH_YES;
    if (refused) {
        return truth_and(paranoid_above(facts, 2), truth_not(admin));
    }
    int level = kernel_closing_level(facts);
    enum truth exempt = truth_or(
        admin, truth_and(derive_capable(facts, "CAP_PERFMON"), kernel_opens_to_perfmon(facts)));
    enum truth reached = level == KERNEL_NEVER_CLOSES ? TRUTH_NO : paranoid_above(facts, level - 1);
    if (reached == TRUTH_NO && !facts_string(facts, "os.release")) {
        reached = truth_and(paranoid_above(facts, 2), TRUTH_UNKNOWN);
    }
    return truth_and(reached, truth_not(exempt));
}

static void derive_perf_events(struct facts *facts)
{
    enum truth admin = derive_capable(facts, "CAP_SYS_ADMIN");
    enum truth privileged = truth_or(admin, derive_capable(facts, "CAP_PERFMON"));
    derive_truth(facts, "perf.privileged", privileged);
    derive_truth(facts, "user.may_raise_priority", derive_capable(facts, "CAP_SYS_NICE"));
    derive_truth(facts, "user.may_do_raw_io", derive_capable(facts, "CAP_SYS_RAWIO"));
    enum truth plain = truth_not(facts_true(facts, "perf.privileged"));

    enum truth all = judge_request(facts, &user_mode, is_closed(facts, admin));
    judge_request(facts, &kernel_mode, truth_or(all, truth_and(paranoid_above(facts, 1), plain)));
    judge_request(facts, &cpu_wide, truth_or(all, truth_and(paranoid_above(facts, 0), plain)));
    derive_truth(facts, "perf.paranoid_stops_raw",
                 truth_or(all, truth_and(paranoid_above(facts, -1), plain)));

    /* Newer kernels let perf's capability read any process's mappings too; perf needs both. */
    enum truth maps = facts_get(facts, "trial.maps")
                          ? facts_is(facts, "trial.maps", "ok")
                          : truth_not(derive_version_before(facts, "os.release", "6.15"));
    derive_truth(facts, "perf.reaches_any_target", truth_and(truth_not(plain), maps));

    /* Docker 20.10 does not take the names of the two that were split from CAP_SYS_ADMIN. */
    bool old_docker = facts_is(facts, "container.runtime", "docker") == TRUTH_YES &&
                      facts_is(facts, "seccomp.pkey_free", "eperm") == TRUTH_YES;
    bool split = kernel_may_have_perfmon(facts) && !old_docker;
    bool suffices = split && (all != TRUTH_YES || kernel_opens_to_perfmon(facts) == TRUTH_YES);
    derive_string(facts, "perf.capability", suffices ? "PERFMON" : "SYS_ADMIN");
    derive_string(facts, "bpf.capability", split ? "BPF" : "SYS_ADMIN");
}

static void derive_facility(struct facts *facts)
{
    enum truth emulated = truth_or(facts_is(facts, "container.runtime", "gvisor"),
                                   facts_is(facts, "virt.hypervisor", "wsl1"));
    enum truth built_in = facts_exists(facts, "kernel.perf_event_paranoid");
    bool passed = facts_is(facts, "trial.perf_user", "ok") == TRUTH_YES;
    derive_truth(facts, "perf.available",
                 passed ? TRUTH_YES : truth_and(built_in, truth_not(emulated)));
}

/* kallsyms_show_value() in the kernel. Before 4.15 it did not look at perf_event_paranoid. */
static void derive_kernel_addresses(struct facts *facts)
{
    enum truth for_all = truth_and(
        truth_not(facts_above(facts, "kernel.kptr_restrict", 0)),
        truth_or(truth_not(paranoid_above(facts, 1)),
                 truth_of(derive_version_before(facts, "os.release", "4.15") == TRUTH_YES)));
    enum truth for_us = truth_and(truth_not(facts_above(facts, "kernel.kptr_restrict", 1)),
                                  derive_capable(facts, "CAP_SYSLOG"));
    enum truth visible = truth_or(for_all, for_us);
    derive_truth(facts, "kallsyms.allowed", visible);
    derive_truth(facts, "user.may_see_kallsyms", derive_capable(facts, "CAP_SYSLOG"));
    if (facts_get(facts, "trial.kallsyms")) {
        visible = facts_is(facts, "trial.kallsyms", "ok");
    }
    derive_truth(facts, "kallsyms.visible", visible);
}

/* Before Linux 5.4 lockdown was a distribution's patch, which our trial may not meet. */
static void derive_lockdown(struct facts *facts)
{
    enum truth hides = facts_is(facts, "kernel.lockdown", "confidentiality");
    if (hides == TRUTH_UNKNOWN && facts_is(facts, "trial.lockdown", "EPERM") == TRUTH_YES) {
        hides = TRUTH_YES;
    } else if (hides == TRUTH_UNKNOWN && facts_is(facts, "trial.lockdown", "ok") == TRUTH_YES &&
               derive_version_before(facts, "os.release", "5.4") == TRUTH_NO) {
        hides = TRUTH_NO;
    }
    derive_truth(facts, "kernel.confidential", hides);
}

static void derive_tracing(struct facts *facts)
{
    enum truth admin = derive_capable(facts, "CAP_SYS_ADMIN");
    enum truth reads_all = truth_or(derive_capable(facts, "CAP_DAC_READ_SEARCH"),
                                    derive_capable(facts, "CAP_DAC_OVERRIDE"));
    enum truth root = truth_and(truth_not(facts_above(facts, "user.uid", 0)),
                                truth_not(facts_true(facts, "user.in_user_namespace")));
    enum truth may_read = truth_or(root, reads_all);

    /* perf mounts tracefs by itself when it may, and debugfs does for whoever looks into it. A
     * fresh mount is open to root alone. */
    enum truth unmounted = facts_is(facts, "tracefs.state", "unmounted");
    bool in_debugfs = facts_true(facts, "tracefs.in_debugfs") == TRUTH_YES;
    /* The AppArmor profiles of container runtimes forbid every mount. */
    bool forbidden = facts_true(facts, "user.apparmor_confined") == TRUTH_YES &&
                     facts_is(facts, "container.runtime", "none") == TRUTH_NO;
    enum truth may_mount =
        truth_and(in_debugfs ? TRUTH_YES : truth_and(admin, truth_of(!forbidden)), may_read);
    derive_truth(facts, "tracefs.needs_mounting", truth_and(unmounted, truth_not(may_mount)));
    enum truth closed = truth_or(facts_is(facts, "tracefs.state", "root-only"),
                                 facts_is(facts, "tracefs.state", "denied"));
    derive_truth(facts, "tracefs.closed", truth_and(closed, truth_not(may_read)));
    bool read_only = facts_true(facts, "tracefs.read_only") == TRUTH_YES;
    enum truth may_write = truth_or(root, derive_capable(facts, "CAP_DAC_OVERRIDE"));
    derive_truth(facts, "tracefs.writable", read_only ? TRUTH_NO : may_write);

    derive_truth(facts, "user.overrides_file_modes",
                 truth_and(facts_has(facts, "user.capabilities", "CAP_DAC_READ_SEARCH"),
                           facts_has(facts, "user.capabilities", "CAP_DAC_OVERRIDE")));

    enum truth bpf =
        truth_and(derive_capable(facts, "CAP_BPF"), derive_capable(facts, "CAP_PERFMON"));
    derive_truth(facts, "user.may_trace_with_bpf", truth_or(admin, bpf));
}

/* A driver or a tool's version counts only where the facts mention it. */
static void derive_tools(struct facts *facts)
{
    const struct fact *driver = facts_find(facts, "tool.vtune.driver");
    if (!driver || driver->value) {
        bool usable = facts_is(facts, "tool.vtune.driver", "usable") == TRUTH_YES;
        derive_truth(facts, "vtune.driverless", truth_of(!usable));
    }

    if (!kernel_is_backported(facts) ||
        derive_version_before(facts, "tool.perf.version", "5.15") == TRUTH_NO) {
        derive_string(facts, "perf.wording", facts_string(facts, "tool.perf.version"));
    }
    if (kernel_brings_perf(facts) && !kernel_is_backported(facts)) {
        derive_string(facts, "perf.wording", facts_string(facts, "os.release"));
    }
}

void derive_access(struct facts *facts)
{
    derive_truth(facts, "kernel.backported", truth_of(kernel_is_backported(facts)));
    derive_facility(facts);
    derive_perf_events(facts);
    derive_kernel_addresses(facts);
    derive_lockdown(facts);
    derive_tracing(facts);
    derive_tools(facts);
}
