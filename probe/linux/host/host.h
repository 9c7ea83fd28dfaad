/* The one seam between the Linux probes and the machine. Tests put a made-up machine behind it. */
#ifndef PROBE_LINUX_HOST_HOST_H
#define PROBE_LINUX_HOST_HOST_H

#include "base/buffer.h"
#include "probe/cpuid/cpuid.h"

/* Calls that can fail return 0 or an errno, or a count or minus the errno. Trials add these. */
enum { HOST_KILLED = 10000, HOST_ZERO, HOST_UNSCHEDULED, HOST_NOT_TRIED };

enum { PATH_SIZE = 4096, GROUP_LIMIT = 512 };

enum host_trial {
    /* Calls with nonsense arguments, which only a filter answers with anything but a complaint. */
    TRIAL_FILTER_PERF,
    TRIAL_FILTER_PTRACE,
    TRIAL_FILTER_BPF,
    TRIAL_FILTER_VM_READ,
    TRIAL_FILTER_PKEY,
    TRIAL_PERF_USER,
    TRIAL_PERF_KERNEL,
    TRIAL_PERF_SYSTEM,
    TRIAL_PERF_CALLERS, /* on user code, with call chains that do not exclude the kernel */
    TRIAL_LOCKDOWN,     /* asks for the one kind of sample that confidentiality mode refuses */
    TRIAL_CYCLES,
    TRIAL_INSTRUCTIONS,
    TRIAL_SAMPLING,
    TRIAL_BRANCH,
    TRIAL_PRECISE,
    TRIAL_SPEC_LOCK_MAP,
    TRIAL_BUFFER, /* maps buffers from the allowance alone: as many KB as `pid` says, or the least
                   */
    TRIAL_ATTACH, /* passes ptrace's attach check without touching the process */
    TRIAL_TRACE_CHILD, /* only guarded: it asks to be traced by its parent */
    TRIAL_EXISTS,
    TRIAL_UNFILTERED, /* fails if we run under seccomp; for where /proc cannot say */
    TRIAL_NATIVE,     /* fails if an emulator answers our system calls */
    TRIAL_BORROW,     /* makes the calls that take on a target's rights */
    TRIAL_COUNT
};

struct host_file {
    bool is_regular, is_directory, is_socket;
    bool is_readable, is_writable, is_executable; /* by us */
    bool ignores_privileges;                      /* on a nosuid mount */
    bool is_read_only, has_room_figure;           /* of its file system */
    long long free_kb;
    unsigned mode, owner, group;
    long long size;
    uint64_t device, inode;
    double age; /* seconds since it was last changed */
};

/* Limits are -1 for none. */
struct host_self {
    char release[65], version[65], machine[65];
    long long cpu_count, memlock_bytes, open_files, open_files_hard;
    long long ticks_per_second;
    double uptime;
};

struct host_groups {
    unsigned ids[GROUP_LIMIT];
    size_t count;
};

/* Where, and for whom, a path that a target names is looked up. */
struct host_target {
    int pid; /* whose root and working folder; 0 for ours */
    /* Without the power to take on its rights, we keep to what is open to anyone. */
    enum { HOST_OUR_RIGHTS, HOST_ITS_RIGHTS, HOST_ANYONES_RIGHTS } rights;
    unsigned uid, gid;
    struct host_groups groups;
    uint64_t capabilities;
};

enum host_purpose { HOST_TO_LOOK, HOST_TO_READ, HOST_TO_LIST };

typedef void host_visitor(void *context, const char *name);

struct host_job {
    void (*work)(void *argument);
    void *argument;
};

struct host {
    const void *context;
    int (*open)(const void *context, const char *path);
    long (*read)(const void *context, int file, uint64_t offset, void *bytes, size_t size);
    void (*close)(const void *context, int file);
    int (*stat)(const void *context, const char *path, struct host_file *file);
    /* Like `stat` at a sixth of the calls: it need not tell our access, or of the file system. */
    int (*glance)(const void *context, const char *path, struct host_file *file);
    /* False only if it is known to be none. A filter may kill the caller. May be NULL. */
    bool (*may_be_mount_point)(const void *context, const char *path);
    bool (*may_run)(const void *context, const char *path); /* and it is a regular file */
    int (*list)(const void *context, const char *path, host_visitor *visit, void *visitor);
    int (*read_link)(const void *context, const char *path, char *target, size_t size);
    long (*read_attribute)(const void *context, const char *path, const char *name, void *bytes,
                           size_t size);
    const char *(*variable)(const void *context, const char *name);
    void (*describe_self)(const void *context, struct host_self *self);
    /* With `guarded`, in a child with a time limit, since a filter may kill the caller. */
    int (*trial)(const void *context, enum host_trial trial, int pid, bool guarded);
    int (*ask_version)(const void *context, const char *path, const char *argument,
                       struct buffer *answer);
    cpuid_source *cpuid;
    /* Like `open`; see target/named.h. `name` leads to the same file until it is closed. */
    int (*reach)(const void *context, const struct host_target *target, const char *path,
                 enum host_purpose purpose, char name[PATH_SIZE]);
    /* At the same time if it can. Neither job may start a process. NULL: one after the other. */
    void (*do_both)(const void *context, struct host_job ours, struct host_job beside);
};

/* Its context may be the whole environment for the tools that it starts, in place of ours. */
extern const struct host host_real;

#endif
