#include "rules/judge/grants.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-@+"

/* The numbers serve setpriv before util-linux 2.37, which lacks the newer names. */
static const struct capability {
    const char *name, *number, *lets;
} capabilities[] = {
    {"PERFMON", "cap_38", "watch every process and the kernel"},
    {"BPF", "cap_39", "load eBPF programs"},
    {"SYS_ADMIN", NULL, "do nearly all that root can"},
    {"SYS_PTRACE", NULL, "take over any process, root's too"},
    {"SYSLOG", NULL, "see the kernel's addresses and its log"},
    {"DAC_READ_SEARCH", NULL, "read every file"},
    {"DAC_OVERRIDE", NULL, "read and write every file"},
    {"IPC_LOCK", NULL, "lock any amount of memory"},
    {"SYS_NICE", NULL, "take the CPUs from everyone else"},
    {"SYS_RAWIO", NULL, "read and write the hardware and the kernel's memory"},
};

struct spellings {
    struct buffer for_setpriv, for_setcap, for_systemd, powers;
    struct buffer beyond_bounds; /* those that the service's bounding set lacks */
};

static void spell(struct spellings *out, const char *name, bool old_setpriv)
{
    const struct capability *known = NULL;
    char lower[32];
    snprintf(lower, sizeof(lower), "%s", name);
    for (char *letter = lower; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    for (size_t i = 0; i < ARRAY_LEN(capabilities); i++) {
        known = text_equal(capabilities[i].name, name) ? &capabilities[i] : known;
    }
    buffer_join(&out->for_setpriv, ",", "+");
    buffer_add(&out->for_setpriv, old_setpriv && known && known->number ? known->number : lower);
    buffer_join(&out->for_setcap, ",", "cap_");
    buffer_add(&out->for_setcap, lower);
    buffer_join(&out->for_systemd, " ", "CAP_");
    buffer_add(&out->for_systemd, name);
    buffer_join(&out->powers, ", and ", known ? known->lets : "use that capability");
}

static const char *plain_fact(const struct facts *facts, const char *name, const char *more)
{
    const char *text = facts_string(facts, name);
    for (const char *at = text; at && *at; at++) {
        if (!strchr(PLAIN, *at) && !strchr(more, *at)) {
            return NULL;
        }
    }
    return text && text[0] && text[0] != '-' ? text : NULL;
}

/* sudo resets both variables, and setpriv alone would leave root's. */
static bool write_for_run(struct pool *pool, const struct facts *facts,
                          const struct spellings *names, struct fix *fix)
{
    long long user = 0;
    long long group = 0;
    if (!facts_int(facts, "user.uid", &user) || !facts_int(facts, "user.gid", &group)) {
        return false;
    }
    fix->command = pool_printf(pool,
                               "setpriv --reuid=%lld --regid=%lld --init-groups --inh-caps=%s "
                               "--ambient-caps=%s env \"HOME=$HOME\" \"PATH=$PATH\"",
                               user, group, names->for_setpriv.data, names->for_setpriv.data);
    fix->wraps = true;
    fix->cost = pool_printf(pool, "Until it ends, this run and whatever it starts can %s.",
                            names->powers.data);
    return true;
}

/* As the kernel's perf-security guide has it. Others' shells pass over a file they cannot run. */
static bool write_for_group(struct pool *pool, const struct facts *facts,
                            const struct spellings *names, struct fix *fix)
{
    long long group = 0;
    const char *tool = facts_string(facts, "request.tool");
    const char *file =
        tool ? plain_fact(facts, pool_printf(pool, "tool.%s.file", tool), "/") : NULL;
    if (!file || file[0] != '/' || !facts_int(facts, "user.gid", &group)) {
        return false;
    }
    const char *copy = pool_printf(pool, "/usr/local/bin%s", strrchr(file, '/'));
    fix->command = pool_printf(pool, "install -o 0 -g %lld -m 750 %s %s && setcap %s=ep %s", group,
                               file, copy, names->for_setcap.data, copy);
    fix->undo = pool_printf(pool, "rm -f %s", copy);
    fix->cost = pool_printf(pool,
                            "Through that copy everyone in your group (%lld) can %s. It outlasts a "
                            "reboot, and gets no updates.",
                            group, names->powers.data);
    return true;
}

static bool write_for_service(struct pool *pool, const struct facts *facts,
                              const struct spellings *names, struct fix *fix)
{
    const char *unit = plain_fact(facts, "container.unit", "");
    if (!text_ends(unit, ".service")) {
        return false;
    }
    const char *file = pool_printf(pool, "/etc/systemd/system/%s.d/profdoctor.conf", unit);
    const char *restart =
        pool_printf(pool, "systemctl daemon-reload && systemctl restart %s", unit);
    const char *bound =
        names->beyond_bounds.length
            ? pool_printf(pool, " 'CapabilityBoundingSet=%s'", names->beyond_bounds.data)
            : "";
    fix->command = pool_printf(pool,
                               "mkdir -p /etc/systemd/system/%s.d && printf '%%s\\n' '[Service]' "
                               "'AmbientCapabilities=%s'%s > %s && %s",
                               unit, names->for_systemd.data, bound, file, restart);
    fix->undo = pool_printf(pool, "rm -f %s && %s", file, restart);
    fix->cost = pool_printf(pool, "The service restarts, and from then on all of it can %s.",
                            names->powers.data);
    return true;
}

/* Starting a file that has capabilities of its own clears the ambient ones. */
static bool cannot_inherit(struct pool *pool, const struct facts *facts)
{
    const char *tool = facts_string(facts, "request.tool");
    return facts_true(facts, "request.refuses_capabilities") == TRUTH_YES ||
           (tool && json_first(facts_get(facts, pool_printf(pool, "tool.%s.capabilities", tool))));
}

/* The way through root leaves behind what the user holds now. */
static char *with_held(struct pool *pool, const struct facts *facts, char *list)
{
    JSON_EACH(held, facts_get(facts, "user.capabilities")) {
        const char *name = text_after(held->valuestring, "CAP_");
        list = name ? pool_printf(pool, "%s,%s", list, name) : list;
    }
    return list;
}

bool grants_write_commands(struct report *report, const struct facts *facts, struct fix *fix)
{
    struct spellings names = {0};
    const char *release = facts_string(facts, "os.release");
    char *rest = pool_printf(&report->pool, "%s", fix->grants);
    if (fix->width != WIDTH_GROUP && cannot_inherit(&report->pool, facts)) {
        return false;
    }
    if (fix->width == WIDTH_RUN) {
        rest = with_held(&report->pool, report->facts, rest);
    }
    if (!rest[0] || rest[strspn(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_,")]) {
        return false;
    }
    for (const char *name; (name = text_split(&rest, ','));) {
        spell(&names, name, release && text_compare_versions(release, "5.15") < 0);
        const char *full = pool_printf(&report->pool, "CAP_%s", name);
        if (facts_has(facts, "container.capabilities", full) == TRUTH_NO) {
            buffer_join(&names.beyond_bounds, " ", full);
        }
    }
    bool written = fix->width == WIDTH_RUN ? write_for_run(&report->pool, facts, &names, fix)
                   : fix->width == WIDTH_GROUP
                       ? write_for_group(&report->pool, facts, &names, fix)
                       : write_for_service(&report->pool, facts, &names, fix);
    fix->as_root = fix->as_root || written;
    fix->wrapped = report->question.command.line;
    buffer_free(&names.for_setpriv);
    buffer_free(&names.for_setcap);
    buffer_free(&names.for_systemd);
    buffer_free(&names.powers);
    buffer_free(&names.beyond_bounds);
    return written;
}
