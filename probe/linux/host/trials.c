/* The system calls that are tried for real. */
#include "probe/linux/host/real.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { TRIAL_SECONDS = 2, RING_LIMIT = 32, NO_SUCH_EVENT = 999, NO_SUCH_COMMAND = 9999 };

struct attempt {
    enum host_trial trial;
    int pid;
};

static int outcome(long result)
{
    return result < 0 ? errno : 0;
}

int real_open_event(struct perf_event_attr *attributes, int pid, int cpu)
{
    /* A kernel before 3.19 takes this size too, while the fields that it lacks are zero. */
    attributes->size = PERF_ATTR_SIZE_VER4;
    long file = syscall(SYS_perf_event_open, attributes, pid, cpu, -1, 0UL);
    return file < 0 ? -errno : (int)file;
}

static struct perf_event_attr software_event(unsigned event, bool in_kernel)
{
    return (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                    .config = event,
                                    .disabled = 1,
                                    .exclude_kernel = !in_kernel,
                                    .exclude_hv = 1};
}

static int try_opening(struct perf_event_attr attributes, int pid, int cpu)
{
    int file = real_open_event(&attributes, pid, cpu);
    if (file >= 0) {
        close(file);
    }
    return file < 0 ? -file : 0;
}

/*
 * The first per-task event after idleness costs the kernel about 10 ms. Permission is checked
 * before the event is looked up, so one that does not exist gives the same answer for nothing.
 */
static int try_own_process(enum host_trial trial)
{
    struct perf_event_attr attributes = software_event(NO_SUCH_EVENT, trial == TRIAL_PERF_KERNEL);
    if (trial == TRIAL_PERF_CALLERS) {
        attributes.sample_type = PERF_SAMPLE_CALLCHAIN;
    }
    if (trial == TRIAL_LOCKDOWN) {
        attributes.sample_type = PERF_SAMPLE_REGS_INTR;
        attributes.sample_regs_intr = 1;
    }
    int error = try_opening(attributes, 0, -1);
    return error == ENOENT ? 0 : error;
}

/* For a whole CPU that check comes after the lookup, and a real event is cheap. */
static int try_whole_cpu(void)
{
    int cpu = sched_getcpu();
    return try_opening(software_event(PERF_COUNT_SW_CPU_CLOCK, false), -1, cpu < 0 ? 0 : cpu);
}

struct ring {
    void *start;
    size_t size;
};

static int map_ring(struct ring *ring)
{
    struct perf_event_attr attributes = software_event(PERF_COUNT_SW_CPU_CLOCK, false);
    int file = real_open_event(&attributes, 0, -1);
    if (file < 0) {
        return HOST_NOT_TRIED;
    }
    /* Profilers steer their buffers by ioctl, which SELinux can refuse by itself. */
    if (outcome(ioctl(file, PERF_EVENT_IOC_DISABLE, 0)) == EACCES) {
        close(file);
        return EACCES;
    }
    ring->start = mmap(NULL, ring->size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    int error = ring->start == MAP_FAILED ? errno : 0;
    close(file);
    return error;
}

/* A ring is a power of two of pages and one more, so a size is made up of several. */
static int map_buffers(int kb)
{
    struct ring rings[RING_LIMIT];
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t left = (size_t)kb * 1024 / page;
    size_t count = 0;
    int error = 0;
    for (left = left < 2 ? 2 : left; left >= 2 && count < RING_LIMIT && !error; count += !error) {
        size_t pages = 1;
        while (2 * pages + 1 <= left) {
            pages *= 2;
        }
        left -= pages + 1;
        rings[count].size = (pages + 1) * page;
        error = map_ring(&rings[count]);
    }
    while (count-- > 0) {
        munmap(rings[count].start, rings[count].size);
    }
    return error;
}

/* No file shows how much of the allowance is in use, and our own limit would make up for it. */
static int try_buffer(int kb)
{
    struct rlimit ours;
    if (getrlimit(RLIMIT_MEMLOCK, &ours) != 0 ||
        setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, ours.rlim_max}) != 0) {
        return HOST_NOT_TRIED;
    }
    int error = map_buffers(kb);
    setrlimit(RLIMIT_MEMLOCK, &ours);
    return error;
}

/* No address is this high, so a read that is permitted fails with EFAULT and copies nothing. */
static int try_reading_memory(int pid)
{
    char byte = 0;
    struct iovec ours = {&byte, 1};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    struct iovec theirs = {(void *)(UINTPTR_MAX - 0xfff), 1};
    int error = outcome(syscall(SYS_process_vm_readv, pid, &ours, 1UL, &theirs, 1UL, 0UL));
    return error == EFAULT ? 0 : error;
}

static int try_seizing_nobody(void)
{
    return outcome(syscall(SYS_ptrace, PTRACE_SEIZE, 0, NULL, NULL));
}

/* QEMU's user mode has neither call. Either alone may be a kernel's lack, or a filter. */
static int try_native(void)
{
    bool hides_seccomp = outcome(prctl(PR_GET_SECCOMP)) == EINVAL;
    return hides_seccomp && try_seizing_nobody() == ENOSYS ? ENOSYS : 0;
}

static int run(struct attempt attempt)
{
    switch (attempt.trial) {
    case TRIAL_FILTER_PERF:
        return outcome(syscall(SYS_perf_event_open, NULL, 0, -1, -1, ~0UL));
    case TRIAL_FILTER_PTRACE:
        return try_seizing_nobody();
    case TRIAL_FILTER_BPF:
        return outcome(syscall(SYS_bpf, NO_SUCH_COMMAND, NULL, 0));
    case TRIAL_FILTER_VM_READ:
        return outcome(syscall(SYS_process_vm_readv, 0, NULL, 0UL, NULL, 0UL, ~0UL));
    case TRIAL_FILTER_PKEY:
        return outcome(syscall(SYS_pkey_free, -1));
    case TRIAL_TRACE_CHILD:
        return outcome(syscall(SYS_ptrace, PTRACE_TRACEME, 0, NULL, NULL));
    case TRIAL_PERF_USER:
    case TRIAL_PERF_KERNEL:
    case TRIAL_PERF_CALLERS:
    case TRIAL_LOCKDOWN:
        return try_own_process(attempt.trial);
    case TRIAL_PERF_SYSTEM:
        return try_whole_cpu();
    case TRIAL_BUFFER:
        return try_buffer(attempt.pid);
    case TRIAL_ATTACH:
        return try_reading_memory(attempt.pid);
    case TRIAL_EXISTS:
        return outcome(getpgid(attempt.pid));
    case TRIAL_UNFILTERED:
        return prctl(PR_GET_SECCOMP) == 0 ? 0 : EPERM;
    case TRIAL_NATIVE:
        return try_native();
    case TRIAL_BORROW:
        return real_try_borrowing();
    default:
        return real_counter_trial(attempt.trial);
    }
}

static void run_and_tell(const void *attempt, int out)
{
    int result = run(*(const struct attempt *)attempt);
    real_child_write(out, &result, sizeof(result));
}

int real_trial(const void *context, enum host_trial trial, int pid, bool guarded)
{
    (void)context;
    struct attempt attempt = {trial, pid};
    if (!guarded) {
        return run(attempt);
    }
    struct buffer told = {0};
    int result = real_run_child(run_and_tell, &attempt, TRIAL_SECONDS, &told);
    if (result == 0 && told.length == sizeof(result)) {
        memcpy(&result, told.data, sizeof(result));
    } else if (result != HOST_KILLED) {
        result = HOST_NOT_TRIED;
    }
    buffer_free(&told);
    return result;
}
