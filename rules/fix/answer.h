/* The bottom line of a report: what to type, and what that would and would not open. */
#ifndef RULES_FIX_ANSWER_H
#define RULES_FIX_ANSWER_H

#include "rules/fix/plan.h"
#include "rules/request/command.h"

struct answer {
    struct command *instead;    /* may be NULL */
    const struct finding *lead; /* what stands most in the way; NULL if nothing does */
    struct subjects opened;     /* fail now, and not after the steps */
    struct subjects stuck;      /* fail after them too */
    struct fix *steps;
    size_t step_count;
    const char *how;           /* where the steps are not for this shell: what to do with them */
    const struct fix *advice;  /* with no steps: the lead's first fix; may be NULL */
    const struct route *route; /* with no command in either: another way; may be NULL */
    struct plan *plan;
};

/* Gives the report its answer, which must be freed before it. */
struct answer *answer_add(struct report *report);
void answer_free(struct answer *answer);

#endif
