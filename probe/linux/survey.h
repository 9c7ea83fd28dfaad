/* One pass over a Linux machine: what the probes share, and the probes themselves. */
#ifndef PROBE_LINUX_SURVEY_H
#define PROBE_LINUX_SURVEY_H

#include "probe/linux/host/host.h"
#include "probe/linux/status.h"
#include "probe/probe.h"

struct survey {
    const struct host *host;
    const struct probe_request *request;
    struct facts *facts;
    struct host_self self;
    struct proc_status status; /* our own */
    int status_error;
    char perf_path[PATH_SIZE]; /* the real one, behind any wrapper; empty for none */
    bool filtered;             /* a seccomp filter may be watching */
};

bool survey_run(const struct host *host, const struct probe_request *request, struct facts *facts,
                struct problem *problem);

/* Runs a trial, and stores "ok" or the errno's name under `fact`. Returns the result. */
int survey_try(struct survey *survey, const char *fact, enum host_trial trial);
void survey_store_trial(struct survey *survey, const char *fact, int result);

void survey_system(struct survey *survey);
void survey_credentials(struct survey *survey);
enum { LABEL_SIZE = 512 };
/* The security label of "self" or of a PID; empty if there is none. */
void survey_read_profile(const struct host *host, const char *process, char label[LABEL_SIZE]);
void survey_firmware(struct survey *survey);
void survey_container(struct survey *survey);
void survey_settings(struct survey *survey);
void survey_boot_settings(struct survey *survey);
void survey_seccomp(struct survey *survey);
void survey_perf_events(struct survey *survey);
void survey_tracefs(struct survey *survey);
void survey_tools(struct survey *survey);
void survey_timing(struct survey *survey);
/* What limits the unwinding of any target: the depth that the kernel walks, and perf's build. */
void survey_unwinding(struct survey *survey);
void survey_facilities(struct survey *survey);
void survey_gpu(struct survey *survey);
void survey_allowance(struct survey *survey);
void survey_command(struct survey *survey);
bool survey_process(struct survey *survey, struct problem *problem);
bool survey_program(struct survey *survey, struct problem *problem);

#endif
