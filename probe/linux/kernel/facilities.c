/* What only some tools need of the system. Each is looked at only for such a tool's sake. */
#include "base/text.h"
#include "probe/linux/files.h"
#include "probe/linux/store.h"
#include "probe/linux/target/switches.h"

#include <errno.h>

enum { SET_USER_ID = 04000, OTHERS_MAY_WRITE = 0002 };

/* The inode that the kernel gives its first PID namespace. */
static const char INITIAL_PID_NAMESPACE[] = "pid:[4026531836]";

static bool may_use(const struct host *host, const char *path, struct host_file *file)
{
    return host->stat(host->context, path, file) == 0 && file->is_readable && file->is_writable;
}

static const char *msr_device(const struct survey *survey)
{
    const struct host *host = survey->host;
    struct host_file file;
    if (may_use(host, "/dev/cpu/0/msr_safe", &file)) {
        return "allowlisted";
    }
    if (may_use(host, "/dev/cpu/0/msr", &file) &&
        ((file.mode & OTHERS_MAY_WRITE) || survey->status.uid[ID_EFFECTIVE] != 0)) {
        return "shared";
    }
    return host->stat(host->context, "/dev/cpu/0/msr", NULL) == ENOENT ? "absent" : "root-only";
}

static void store_msr(struct survey *survey)
{
    facts_set_string(survey->facts, "msr.device", msr_device(survey));
    store_file_text(survey, "msr.allow_writes", "/sys/module/msr/parameters/allow_writes");
}

/* LIKWID installs its daemon only when it is built to use one, and then beside its own folder. */
static void store_likwid_daemon(struct survey *survey)
{
    const struct host *host = survey->host;
    char tool[PATH_SIZE];
    char path[PATH_SIZE];
    struct host_file file;
    if (!files_find_program(host, "likwid-perfctr", tool)) {
        return;
    }
    files_follow_links(host, tool);
    int folder = (int)(files_base_name(tool) - tool);
    files_path(path, "%.*s../sbin/likwid-accessD", folder, tool);
    if (host->stat(host->context, path, &file) != 0) {
        facts_set_null(survey->facts, "tool.likwid.daemon");
        return;
    }
    bool rises = (file.mode & SET_USER_ID) && file.owner == 0 && file.is_executable &&
                 !file.ignores_privileges && survey->status.no_new_privileges != 1;
    facts_set_string(survey->facts, "tool.likwid.daemon", rises ? "setuid" : "plain");
}

/* `places` are paths, in which %s stands for the kernel's release. */
static bool any_exists(const struct survey *survey, const char *const *places, size_t count)
{
    char path[PATH_SIZE];
    for (size_t i = 0; i < count; i++) {
        if (files_exists(survey->host, files_path(path, places[i], survey->self.release))) {
            return true;
        }
    }
    return false;
}

static bool names_a_folder(const struct survey *survey, const char *variable)
{
    const char *value = switches_inherited(survey, variable);
    return value && files_exists(survey->host, value);
}

/* Where BCC looks. It loads the kheaders module by itself. */
static void store_headers(struct survey *survey)
{
    static const char *const places[] = {
        "/lib/modules/%s/build/include/linux/kconfig.h",
        "/lib/modules/%s/source/include/linux/kconfig.h",
        "/sys/kernel/kheaders.tar.xz",
        "/lib/modules/%s/kernel/kernel/kheaders.ko",
        "/lib/modules/%s/kernel/kernel/kheaders.ko.xz",
        "/lib/modules/%s/kernel/kernel/kheaders.ko.zst",
    };
    facts_set_bool(survey->facts, "kernel.headers",
                   names_a_folder(survey, "BCC_KERNEL_SOURCE") ||
                       any_exists(survey, places, ARRAY_LEN(places)));
}

/* Where libbpf looks. */
static void store_btf(struct survey *survey)
{
    static const char *const places[] = {
        "/sys/kernel/btf/vmlinux",        "/boot/vmlinux-%s",
        "/lib/modules/%s/vmlinux",        "/lib/modules/%s/build/vmlinux",
        "/usr/lib/debug/boot/vmlinux-%s", "/usr/lib/debug/lib/modules/%s/vmlinux",
    };
    facts_set_bool(survey->facts, "kernel.btf", any_exists(survey, places, ARRAY_LEN(places)));
}

static void store_pid_namespace(struct survey *survey)
{
    char link[64];
    int error =
        survey->host->read_link(survey->host->context, "/proc/self/ns/pid", link, sizeof(link));
    if (error && error != ENOENT) {
        store_file_error(survey, "container.own_pids", error);
    } else {
        facts_set_bool(survey->facts, "container.own_pids",
                       !error && !text_equal(link, INITIAL_PID_NAMESPACE));
    }
}

static void store_shared_memory(struct survey *survey)
{
    struct host_file folder;
    facts_set_bool(survey->facts, "container.shared_memory",
                   may_use(survey->host, "/dev/shm", &folder));
}

static void store_kprobe_blacklist(struct survey *survey)
{
    const struct host *host = survey->host;
    struct host_file file;
    int error = host->stat(host->context, "/sys/kernel/debug/kprobes/blacklist", &file);
    const char *state = error == 0 && file.is_readable ? "readable" : "denied";
    facts_set_string(survey->facts, "kernel.kprobe_blacklist", error == ENOENT ? "missing" : state);
}

static void store_pcm_switch(struct survey *survey)
{
    facts_set_bool(survey->facts, "tool.pcm.no_msr",
                   text_equal(switches_inherited(survey, "PCM_NO_MSR"), "1"));
}

static void store_user_headers(struct survey *survey)
{
    facts_set_bool(survey->facts, "os.user_headers",
                   files_exists(survey->host, "/usr/include/linux/types.h"));
}

static void store_preload(struct survey *survey)
{
    const char *libraries = switches_inherited(survey, "LD_PRELOAD");
    facts_set_bool(survey->facts, "tool.gperftools.preloaded",
                   text_contains(libraries, "libprofiler") ||
                       text_contains(libraries, "libtcmalloc"));
}

void survey_facilities(struct survey *survey)
{
    static const struct {
        const char *name;
        void (*store)(struct survey *survey);
    } probes[] = {
        {"msr", store_msr},
        {"likwid-daemon", store_likwid_daemon},
        {"kernel-headers", store_headers},
        {"user-headers", store_user_headers},
        {"kprobe-blacklist", store_kprobe_blacklist},
        {"kernel-btf", store_btf},
        {"pid-namespace", store_pid_namespace},
        {"shared-memory", store_shared_memory},
        {"pcm-switch", store_pcm_switch},
        {"preload", store_preload},
    };
    for (size_t i = 0; i < ARRAY_LEN(probes); i++) {
        if (probe_is_wanted(survey->request, survey->facts, probes[i].name)) {
            probes[i].store(survey);
        }
    }
}
