/* The PMU as the kernel lists it, and perf_event_open by trial. */
#include "base/alloc.h"
#include "base/names.h"
#include "base/text.h"
#include "probe/linux/files.h"
#include "probe/linux/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEVICES "/sys/bus/event_source/devices"

struct listing {
    struct survey *survey;
    char core[64]; /* the first core PMU */
    struct names kinds;
    struct pool pool;
};

static bool is_core_device(const struct host *host, const char *name)
{
    static const char *const not_cores[] = {"arm_spe",  "arm_dsu",    "cs_etm",     "uncore",
                                            "software", "tracepoint", "breakpoint", "kprobe",
                                            "uprobe",   "msr"};
    char path[PATH_SIZE];
    for (size_t i = 0; i < ARRAY_LEN(not_cores); i++) {
        if (text_starts(name, not_cores[i])) {
            return false;
        }
    }
    /* Hybrid and Arm cores have many names; unlike the other devices they list their "cpus". */
    return text_equal(name, "cpu") || text_starts(name, "cpum_") ||
           files_exists(host, files_path(path, DEVICES "/%s/cpus", name));
}

/* A server lists uncore_cha_0 to uncore_cha_59; one "uncore_cha" says as much. */
static void add_device(void *context, const char *name)
{
    struct listing *listing = context;
    size_t length = strlen(name);
    while (length > 1 && strchr("0123456789_", name[length - 1])) {
        length--;
    }
    length += strspn(name + length, "0123456789");
    const char *kind = pool_printf(&listing->pool, "%.*s", (int)length, name);
    if (text_index(kind, listing->kinds.items, listing->kinds.count) >= 0) {
        return;
    }
    names_add(&listing->kinds, kind);
    if (!listing->core[0] && is_core_device(listing->survey->host, name)) {
        snprintf(listing->core, sizeof(listing->core), "%s", name);
    }
}

static void store_devices(struct survey *survey)
{
    struct listing listing = {.survey = survey};
    char path[PATH_SIZE];
    int error = survey->host->list(survey->host->context, DEVICES, add_device, &listing);
    if (error || listing.kinds.count == 0) {
        facts_set_unknown(survey->facts, "pmu.devices", "not readable: %s",
                          strerror(error ? error : ENOENT));
        return;
    }
    names_sort(&listing.kinds, 0);
    facts_set(survey->facts, "pmu.devices",
              cJSON_CreateStringArray(listing.kinds.items, (int)listing.kinds.count));
    facts_set_bool(survey->facts, "pmu.has_core_device", listing.core[0] != '\0');
    if (listing.core[0]) {
        store_file_int(survey, "pmu.branch_depth",
                       files_path(path, DEVICES "/%s/caps/branches", listing.core));
        store_file_int(survey, "pmu.max_precise",
                       files_path(path, DEVICES "/%s/caps/max_precise", listing.core));
    }
    free(listing.kinds.items);
    pool_free(&listing.pool);
}

static bool is_amd(const struct facts *facts)
{
    struct cpuid_regs regs;
    return cpuid_load(facts, 0, 0, &regs) && memcmp(&regs.ebx, "Auth", sizeof(regs.ebx)) == 0;
}

static void try_real_events(struct survey *survey)
{
    int cycles = survey_try(survey, "trial.cycles", TRIAL_CYCLES);
    survey_try(survey, "trial.instructions", TRIAL_INSTRUCTIONS);
    if (cycles == 0) {
        survey_try(survey, "trial.sampling", TRIAL_SAMPLING);
        survey_try(survey, "trial.branch", TRIAL_BRANCH);
        survey_try(survey, "trial.precise", TRIAL_PRECISE);
    }
    if (cycles == 0 && is_amd(survey->facts)) {
        survey_try(survey, "trial.spec_lock_map", TRIAL_SPEC_LOCK_MAP);
    }
    /* It takes a real event, whose wait after idleness a plain run without a PMU is spared. */
    if (cycles == 0 || survey->request->tool_count > 0 ||
        facts_is(survey->facts, "kernel.selinux", "enforcing") == TRUTH_YES) {
        survey_try(survey, "trial.buffer", TRIAL_BUFFER);
    }
}

void survey_perf_events(struct survey *survey)
{
    store_devices(survey);
    /* Behind a filter a trial would only repeat its answer, so the settings decide. */
    if (facts_is(survey->facts, "seccomp.perf_event_open", "allow") != TRUTH_YES) {
        return;
    }
    int own = survey_try(survey, "trial.perf_user", TRIAL_PERF_USER);
    survey_try(survey, "trial.perf_kernel", TRIAL_PERF_KERNEL);
    survey_try(survey, "trial.perf_system", TRIAL_PERF_SYSTEM);
    if (own != 0) {
        return;
    }
    /* A refusal leaves a line in the kernel's log, so this is only for want of securityfs. */
    if (!facts_get(survey->facts, "kernel.lockdown")) {
        survey_try(survey, "trial.lockdown", TRIAL_LOCKDOWN);
    }
    try_real_events(survey);
}
