#include "output/bottom_line.h"

#include "output/phrases.h"

enum { MOST_UNREAD = 6 };

static void add_sentence(struct buffer *out, const char *start, const char *text, const char *end)
{
    buffer_join(out, " ", start);
    buffer_printf(out, "%s%s", text, end);
}

static void add_subjects(struct buffer *out, const struct report *report, const char *start,
                         struct subjects subjects, const char *end)
{
    struct buffer list = {0};
    phrase_subjects_in_prose(&list, report->catalogue, subjects);
    if (list.length) {
        add_sentence(out, start, buffer_text(&list), end);
    }
    buffer_free(&list);
}

static struct subjects asked_with(const struct report *report, enum status least, enum status most)
{
    struct subjects subjects = {0};
    for (size_t i = 0; i < report->verdict_count; i++) {
        const struct verdict *verdict = &report->verdicts[i];
        if (subjects_have(&report->asked, verdict->subject) && verdict != report->command &&
            verdict->status >= least && verdict->status <= most) {
            subjects_add(&subjects, verdict->subject);
        }
    }
    return subjects;
}

static void add_unread(struct buffer *out, const struct command *command)
{
    struct buffer list = {0};
    for (size_t i = 0; i < command->unread.count && i < MOST_UNREAD; i++) {
        buffer_join(&list, ", ", command->unread.items[i]);
    }
    if (command->unread.count > MOST_UNREAD) {
        buffer_printf(&list, " and %zu more", command->unread.count - MOST_UNREAD);
    }
    if (list.length) {
        add_sentence(out, "Not understood, and so not judged: ", buffer_text(&list), ".");
    }
    buffer_free(&list);
}

static void add_of_command(struct buffer *out, const struct report *report)
{
    static const char *const sentences[STATUS_COUNT] = {
        [STATUS_OK] = "This will work.",
        [STATUS_DEGRADED] = "This would run, but not give you all that you ask for.",
        [STATUS_UNKNOWN] = "It cannot be told whether this would work.",
        [STATUS_BLOCKED] = "This would not work.",
    };
    buffer_join(out, " ", sentences[report->command->status]);
    if (report->answer->lead) {
        add_sentence(out, "", report->answer->lead->title, ".");
    }
    if (report->question.command.line) {
        add_unread(out, report->question.command.line);
    }
    add_subjects(out, report, "Closed to you: ", asked_with(report, STATUS_BLOCKED, STATUS_BLOCKED),
                 ".");
}

static void add_of_subjects(struct buffer *out, const struct report *report)
{
    const struct answer *answer = report->answer;
    struct subjects working = asked_with(report, STATUS_OK, STATUS_DEGRADED);
    struct subjects unknown = asked_with(report, STATUS_UNKNOWN, STATUS_UNKNOWN);
    subjects_remove_all(&working, &answer->opened);
    subjects_remove_all(&working, &answer->stuck);
    add_subjects(out, report, "You can use ", working, ".");
    if (!subjects_any(&working) && !subjects_any(&unknown)) {
        buffer_join(out, " ",
                    report_is_selective(report) ? "That does not work here"
                                                : "You cannot profile here");
        buffer_add(out, answer->step_count ? " yet." : ".");
    }
    add_subjects(out, report, "It cannot be told whether you can use ", unknown, ".");
    if (answer->step_count || subjects_any(&working) || subjects_any(&unknown)) {
        add_subjects(out, report,
                     answer->step_count && !answer->how ? "No setting here gives you "
                                                        : "You cannot use ",
                     answer->stuck, ".");
    }
    JSON_EACH(tool, facts_get(report->derived, "tools.missing")) {
        add_sentence(out, "Not installed: ", tool->valuestring ? tool->valuestring : "?", ".");
    }
    if (answer->lead && !answer->step_count) {
        add_sentence(out,
                     subjects_any(&answer->stuck) ? "" : "One thing to know: ", answer->lead->title,
                     ".");
    }
}

/* A fix's summary is a sentence, and here it leads up to its command. */
static void add_advice(struct buffer *out, const struct fix *fix)
{
    struct buffer summary = {0};
    phrase_fix(&summary, fix);
    buffer_join(out, " ", buffer_text(&summary));
    buffer_free(&summary);
}

static void add_lead_in(struct buffer *out, const struct report *report)
{
    const struct answer *answer = report->answer;
    if (answer->instead) {
        buffer_add(out, " Run this instead:");
    } else if (answer->how) {
        add_subjects(out, report, "You can open ",
                     report->command ? (struct subjects){0} : answer->opened, ".");
        add_sentence(out, "", answer->how, ":");
    } else if (answer->step_count && report->command) {
        buffer_add(out, answer->steps[answer->step_count - 1].wraps ? " Run it like this:"
                                                                    : " First run this:");
    } else if (answer->step_count) {
        bool is_shell = answer->steps[answer->step_count - 1].wraps;
        add_subjects(out, report,
                     is_shell ? "This starts a shell with the rights for " : "This opens ",
                     answer->opened, ":");
    } else if (answer->route) {
        add_sentence(out, "What works instead: ", answer->route->summary, ".");
    } else if (answer->advice) {
        add_advice(out, answer->advice);
    }
}

void bottom_line_summary(struct buffer *out, const struct report *report)
{
    long long pid = 0;
    if (facts_int(report->derived, "target.pid", &pid)) {
        buffer_printf(out, "Process %lld:", pid);
    }
    if (report->command) {
        add_of_command(out, report);
    } else {
        add_of_subjects(out, report);
    }
    add_lead_in(out, report);
}

static void add_line(struct names *lines, struct buffer *line, struct pool *pool)
{
    if (line->length) {
        names_add(lines, pool_adopt(pool, buffer_take(line)));
    }
}

struct names bottom_line_commands(const struct report *report, enum reader reader,
                                  struct pool *pool)
{
    const struct answer *answer = report->answer;
    struct names lines = {0};
    struct buffer line = {0};
    for (size_t i = 0; i < answer->step_count; i++) {
        line_to_paste(&line, &answer->steps[i], answer->steps[i].command, reader);
        add_line(&lines, &line, pool);
    }
    if (answer->instead) {
        line_of_command(&line, answer->instead, report->derived, reader);
    } else if (answer->route) {
        buffer_add(&line, answer->route->command);
    } else if (answer->advice && answer->advice->command) {
        line_to_paste(&line, answer->advice, answer->advice->command, reader);
    }
    add_line(&lines, &line, pool);
    pool_adopt(pool, lines.items);
    return lines;
}
