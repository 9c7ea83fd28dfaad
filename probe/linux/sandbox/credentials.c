/* Who we are, and what confines us. */
#include "base/text.h"
#include "probe/linux/files.h"
#include "probe/linux/survey.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The inode that the kernel gives its first user namespace. */
static const char INITIAL_USER_NAMESPACE[] = "user:[4026531837]";

static void store_user_namespace(struct survey *survey)
{
    char link[64];
    const struct host *host = survey->host;
    /* gVisor numbers its namespaces in its own way. Only the first maps every id. */
    if (facts_has(survey->facts, "container.marks", "gvisor") == TRUTH_YES &&
        files_read(host, "/proc/self/uid_map", link, sizeof(link)) == 0) {
        facts_set_bool(survey->facts, "user.in_user_namespace", !text_ends(link, " 4294967295"));
        return;
    }
    int error = host->read_link(host->context, "/proc/self/ns/user", link, sizeof(link));
    if (error == 0) {
        facts_set_bool(survey->facts, "user.in_user_namespace",
                       !text_equal(link, INITIAL_USER_NAMESPACE));
    } else if (error == ENOENT && survey->status.has_capabilities) {
        facts_set_bool(survey->facts, "user.in_user_namespace", false); /* not built in */
    } else {
        facts_set_unknown(survey->facts, "user.in_user_namespace", "not readable: %s",
                          strerror(error));
    }
}

void survey_read_profile(const struct host *host, const char *process, char label[LABEL_SIZE])
{
    char path[PATH_SIZE];
    if (files_read(host, files_path(path, "/proc/%s/attr/apparmor/current", process), label,
                   LABEL_SIZE) != 0) {
        files_read(host, files_path(path, "/proc/%s/attr/current", process), label, LABEL_SIZE);
    }
}

/* Only the mode is kept: a profile's name can be a path or a container's name. */
static void store_apparmor(struct survey *survey)
{
    char label[LABEL_SIZE];
    survey_read_profile(survey->host, "self", label);
    facts_set_bool(survey->facts, "user.apparmor_confined",
                   text_ends(label, "(enforce)") || text_ends(label, "(kill)"));
}

void survey_credentials(struct survey *survey)
{
    static const char *const names[] = {"user.uid", "user.gid", "user.capabilities"};
    const struct proc_status *status = &survey->status;
    int error = survey->status_error;
    if (error == 0 && status->has_capabilities && status->uid[ID_EFFECTIVE] >= 0) {
        facts_set_int(survey->facts, "user.uid", status->uid[ID_EFFECTIVE]);
        facts_set_int(survey->facts, "user.gid", status->gid[ID_EFFECTIVE]);
        status_store_capabilities(survey->facts, "user.capabilities", status->effective);
    } else {
        for (size_t i = 0; i < ARRAY_LEN(names); i++) {
            facts_set_unknown(survey->facts, names[i], "/proc/self/status is not readable: %s",
                              strerror(error ? error : EINVAL));
        }
    }
    store_user_namespace(survey);
    store_apparmor(survey);
}
