/* Which of the things that can distort times are doing so, and by how much. */
#include "base/text.h"
#include "rules/derive/derive.h"

/* A guest that mostly idles waits a little at each waking, which is a large share of very little.
 */
enum { STEAL_NOTED = 2, STEAL_HEAVY = 5, STEAL_OF_ALL_TIME = 1, STEAL_LEAST_SECONDS = 5 };

static long long percent_of(long long part, long long whole)
{
    double percent = whole > 0 && part > 0 ? 100.0 * (double)part / (double)whole : 0;
    return percent < 1e9 ? (long long)percent : 1000000000;
}

static long long number(const struct facts *facts, const char *name)
{
    long long value = 0;
    facts_int(facts, name, &value);
    return value;
}

/* A limit on our own group cannot be reached with fewer CPUs than it is worth. One above is shared.
 */
static enum truth can_throttle(const struct facts *facts, long long percent)
{
    long long cpus = 0;
    bool is_own = facts_above(facts, "cgroup.levels_up", 0) == TRUTH_NO;
    if (!(is_own && facts_int(facts, "cgroup.allowed_cpus", &cpus)) &&
        !facts_int(facts, "cpu.count", &cpus)) {
        return TRUTH_YES;
    }
    return truth_of(percent / 100 < cpus);
}

static enum truth has_throttled(struct facts *facts)
{
    long long throttled = 0;
    long long periods = 0;
    if (!facts_int(facts, "cgroup.throttled_periods", &throttled) ||
        !facts_int(facts, "cgroup.periods", &periods)) {
        return TRUTH_UNKNOWN;
    }
    derive_int(facts, "timing.throttled_percent", percent_of(throttled, periods));
    return truth_of(percent_of(throttled, periods) > 0);
}

static void derive_quota(struct facts *facts)
{
    long long quota = 0;
    long long period = 0;
    enum truth limits = truth_and(facts_exists(facts, "cgroup.quota_us"), TRUTH_UNKNOWN);
    if (facts_int(facts, "cgroup.quota_us", &quota) &&
        facts_int(facts, "cgroup.period_us", &period)) {
        derive_int(facts, "timing.quota_percent", percent_of(quota, period));
        derive_int(facts, "timing.quota_last_cpu", (percent_of(quota, period) - 1) / 100);
        derive_int(facts, "timing.quota_path_fields", number(facts, "cgroup.depth") + 1);
        limits = can_throttle(facts, percent_of(quota, period));
    }
    enum truth throttled = has_throttled(facts);
    derive_truth(facts, "timing.throttled", truth_and(limits, throttled));
    derive_truth(facts, "timing.may_throttle", truth_and(limits, truth_not(throttled)));
}

static void derive_steal(struct facts *facts)
{
    long long stolen = 0;
    if (!facts_int(facts, "timing.stolen_seconds", &stolen)) {
        return;
    }
    long long wanted = stolen + number(facts, "timing.busy_seconds");
    long long percent = percent_of(stolen, wanted);
    bool is_enough =
        stolen >= STEAL_LEAST_SECONDS &&
        percent_of(stolen, wanted + number(facts, "timing.idle_seconds")) >= STEAL_OF_ALL_TIME;
    derive_int(facts, "timing.steal_percent", percent);
    derive_string(facts, "timing.steal",
                  is_enough && percent >= STEAL_HEAVY                       ? "heavy"
                  : stolen >= STEAL_LEAST_SECONDS && percent >= STEAL_NOTED ? "light"
                                                                            : "none");
}

/* Where the processor picks its own speed, "powersave" only means that it follows the preference.
 */
static enum truth scales(const struct facts *facts)
{
    long long least = 0;
    long long most = 0;
    bool is_pinned = facts_int(facts, "cpufreq.min_khz", &least) &&
                     facts_int(facts, "cpufreq.max_khz", &most) && least >= most;
    bool is_steady = is_pinned || facts_is(facts, "cpufreq.preference", "performance") == TRUTH_YES;
    /* This governor holds whatever speed was chosen. */
    is_steady = is_steady || facts_is(facts, "cpufreq.governor", "userspace") == TRUTH_YES;
    return truth_and(truth_and(facts_exists(facts, "cpufreq.governor"), truth_of(!is_steady)),
                     truth_not(facts_is(facts, "cpufreq.governor", "performance")));
}

/* Rosetta shows only in the name that it gives its x86-64 processor. */
static enum truth is_emulated(const struct facts *facts)
{
    const char *brand = facts_string(facts, "cpu.brand");
    enum truth rosetta =
        brand ? truth_of(text_contains(brand, "VirtualApple"))
              : truth_and(facts_exists(facts, "cpu.brand"), facts_is(facts, "cpu.arch", "x86_64"));
    return truth_or(facts_is(facts, "virt.hypervisor", "tcg"), rosetta);
}

/* Azure and Google give the size only through their metadata services. */
static bool is_burstable(const char *type)
{
    return type && type[0] == 't' && type[1] >= '1' && type[1] <= '9';
}

void derive_timing(struct facts *facts)
{
    derive_quota(facts);
    derive_steal(facts);
    derive_truth(facts, "timing.frequency_scales", scales(facts));
    derive_truth(facts, "timing.emulated", is_emulated(facts));
    derive_truth(facts, "timing.burstable",
                 truth_of(is_burstable(facts_string(facts, "cloud.instance_type"))));
}
