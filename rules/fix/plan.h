/* The smallest set of changes to this machine that makes what was asked work. */
#ifndef RULES_FIX_PLAN_H
#define RULES_FIX_PLAN_H

#include "rules/judge/judge.h"

enum { PLAN_STEP_LIMIT = 256 };

struct step {
    const char *reason; /* the title of the finding that it answers */
    struct fix fix;
};

struct plan {
    struct report *before, *after;
    struct step *steps;
    size_t step_count;
    bool persist;
    bool relaunches;  /* it may start the container or service anew, and change the host */
    bool is_too_long; /* it would take more steps than the limit, and has none */
    enum width width;
    struct report **reports; /* what the steps borrow from */
    size_t report_count;
};

/* At a width narrower than the machine's, a setting changes only where no capability serves. */
struct plan *plan_make(const struct catalogue *catalogue, const struct facts *facts,
                       struct question question, bool persist, enum width width);
/* The same, from a report that the caller keeps. */
struct plan *plan_from(struct report *before, enum width width);
/* For a person to carry out: no script run here could. */
struct plan *plan_relaunch(struct report *before);
/* What all its steps need of the launcher; NULL if nothing. */
const char *plan_launch_needs(const struct plan *plan);
void plan_free(struct plan *plan);

/* The asked-for subjects that a finding makes fail. */
struct subjects plan_failures_of(const struct report *report, const struct finding *finding);
/* Whether a script could remove the finding, whether or not that would be enough. */
bool plan_could_mend(const struct finding *finding);
struct subjects plan_failures(const struct report *report);
/* Whether the finding makes any of them fail; with NULL, whether any finding does. */
bool plan_is_failing(const struct report *report, const struct finding *finding);

#endif
