/* Who owns a running target, and whether the kernel lets us near it. It is never stopped. */
#include "base/text.h"
#include "probe/linux/files.h"
#include "probe/linux/target/process.h"

#include <errno.h>
#include <string.h>

static void store_number(struct facts *facts, const char *name, long long value)
{
    if (value >= 0) {
        facts_set_int(facts, name, value);
    }
}

/* ptrace wants each of the target's three uids and gids to equal our real ones. */
static void store_owner(const struct process *process)
{
    const struct proc_status *ours = &process->survey->status;
    const struct proc_status *theirs = &process->status;
    struct facts *facts = process->survey->facts;
    bool same = true;
    bool uniform = true;
    for (int id = 0; id < ID_COUNT; id++) {
        same =
            same && theirs->uid[id] == ours->uid[ID_REAL] && theirs->gid[id] == ours->gid[ID_REAL];
        uniform = uniform && theirs->uid[id] == theirs->uid[0] && theirs->gid[id] == theirs->gid[0];
    }
    store_number(facts, "target.uid", theirs->uid[ID_EFFECTIVE]);
    store_number(facts, "target.gid", theirs->gid[ID_EFFECTIVE]);
    facts_set_bool(facts, "target.one_owner", uniform);
    if (ours->uid[ID_REAL] >= 0 && theirs->uid[ID_REAL] >= 0) {
        facts_set_bool(facts, "target.same_user", same);
    }
}

/* The /proc files of an undumpable process belong to root, which says nothing about root's own. */
static void store_dumpable(const struct process *process)
{
    const struct host *host = process->survey->host;
    struct host_file file;
    char path[PATH_SIZE];
    if (host->stat(host->context, process_path(process, "status", path), &file) != 0) {
        return;
    }
    bool owned = file.owner == process->status.uid[ID_EFFECTIVE];
    if (owned && file.owner == 0) {
        facts_set_unknown(process->survey->facts, "target.dumpable",
                          "it cannot be seen for a process of root");
    } else {
        facts_set_bool(process->survey->facts, "target.dumpable", owned);
    }
}

/* Returns the errno of looking at the target's namespace, which takes ptrace's read access. */
static int store_namespace(const struct process *process, const char *link, const char *fact)
{
    const struct host *host = process->survey->host;
    char path[PATH_SIZE];
    char ours[64];
    char theirs[64];
    int error =
        host->read_link(host->context, process_path(process, link, path), theirs, sizeof(theirs));
    if (facts_has(process->survey->facts, "container.marks", "gvisor") == TRUTH_YES) {
        facts_set_unknown(process->survey->facts, fact,
                          "gVisor's numbers may differ in one namespace");
    } else if (error == 0 && host->read_link(host->context, files_path(path, "/proc/self/%s", link),
                                             ours, sizeof(ours)) == 0) {
        facts_set_bool(process->survey->facts, fact, text_equal(ours, theirs));
    } else {
        facts_set_unknown(process->survey->facts, fact, "not readable: %s", strerror(error));
    }
    return error;
}

/* The id maps are open to all, and ours reads as the target's only within one namespace. */
static void compare_id_maps(const struct process *process)
{
    const struct host *host = process->survey->host;
    char path[PATH_SIZE];
    char ours[256];
    char theirs[256];
    if (files_read(host, "/proc/self/uid_map", ours, sizeof(ours)) == 0 &&
        files_read(host, process_path(process, "uid_map", path), theirs, sizeof(theirs)) == 0) {
        facts_set_bool(process->survey->facts, "target.same_user_namespace",
                       text_equal(ours, theirs));
    }
}

/* What these profiles allow is known; of any other, only a trial can tell. */
static void compare_profiles(const struct process *process)
{
    static const char *const of_runtimes[] = {"docker-default ", "containers-default-",
                                              "cri-containerd.apparmor.d ", "crio-default"};
    struct survey *survey = process->survey;
    char ours[LABEL_SIZE];
    char theirs[LABEL_SIZE];
    char pid[16];
    if (facts_true(survey->facts, "user.apparmor_confined") != TRUTH_YES) {
        return;
    }
    snprintf(pid, sizeof(pid), "%d", process->pid);
    survey_read_profile(survey->host, "self", ours);
    survey_read_profile(survey->host, pid, theirs);
    for (size_t i = 0; i < ARRAY_LEN(of_runtimes) && theirs[0]; i++) {
        if (text_starts(ours, of_runtimes[i])) {
            facts_set_bool(survey->facts, "target.outside_profile",
                           !text_starts(theirs, of_runtimes[i]));
        }
    }
}

/* Opening the memory file makes the same check, but its owner and mode can refuse as well. */
static int try_memory_file(const struct process *process)
{
    const struct host *host = process->survey->host;
    char path[PATH_SIZE];
    struct host_file status;
    process_path(process, "mem", path);
    if (host->stat(host->context, path, &status) != 0 || !status.is_readable) {
        return HOST_NOT_TRIED;
    }
    int file = host->open(host->context, path);
    if (file >= 0) {
        host->close(host->context, file);
    }
    return file < 0 ? -file : 0;
}

static void try_access(const struct process *process, int inspection)
{
    struct survey *survey = process->survey;
    const struct host *host = survey->host;
    int attach = ENOSYS;
    if (facts_is(survey->facts, "seccomp.process_vm_readv", "allow") == TRUTH_YES) {
        attach = host->trial(host->context, TRIAL_ATTACH, process->pid, survey->filtered);
    }
    attach = attach == ENOSYS ? try_memory_file(process) : attach;
    char path[PATH_SIZE];
    char line[64];
    int maps = files_read(host, process_path(process, "maps", path), line, sizeof(line));
    /* ENOENT means that it has just exited. */
    survey_store_trial(survey, "trial.inspect", inspection == ENOENT ? ESRCH : inspection);
    survey_store_trial(survey, "trial.maps", maps == ENOENT ? ESRCH : maps);
    survey_store_trial(survey, "trial.attach", attach == ENOENT ? ESRCH : attach);
}

void process_survey_status(const struct process *process)
{
    struct facts *facts = process->survey->facts;
    const struct proc_status *status = &process->status;
    store_owner(process);
    if (status->has_capabilities) {
        status_store_capabilities(facts, "target.capabilities", status->permitted);
    }
    store_number(facts, "target.tracer_pid", status->tracer);
    store_number(facts, "target.threads", status->threads);
    store_number(facts, "target.namespace_pid", status->namespace_pid);
    facts_set_string(facts, "target.seccomp", status->seccomp > 0 ? "filter" : "none");
    facts_set_bool(facts, "target.kernel_thread", status->virtual_size < 0 && status->state != 'Z');
}

void process_survey_access(const struct process *process)
{
    struct facts *facts = process->survey->facts;
    const struct proc_status *status = &process->status;
    store_dumpable(process);
    int inspection = store_namespace(process, "ns/mnt", "target.same_mount_namespace");
    if (store_namespace(process, "ns/user", "target.same_user_namespace") != 0) {
        compare_id_maps(process);
    }
    if (store_namespace(process, "ns/pid", "target.same_pid_namespace") != 0 &&
        status->namespace_depth > 0) {
        facts_set_bool(facts, "target.same_pid_namespace",
                       status->namespace_depth == process->survey->status.namespace_depth);
    }
    compare_profiles(process);
    try_access(process, inspection);
}
