#include "output/text.h"

#include "base/text.h"
#include "output/bottom_line.h"
#include "output/outline.h"
#include "output/phrases.h"
#include "output/wrap.h"

/* A bare run must fit one screen. */
enum { SCREEN_LINES = 45, MOST_IN_FULL = 5, MOST_TITLES = 6, MOST_ERRORS = 2, MOST_WAYS = 4 };

/* How much is said. */
struct depth {
    struct text_style style;
    bool is_short;  /* a bare run without -v */
    size_t in_full; /* findings that get more than a title */
};

static void write_answer(struct buffer *out, const struct report *report, struct text_style style)
{
    struct pool pool = {0};
    struct buffer summary = {0};
    struct names commands = bottom_line_commands(report, FOR_TERMINAL, &pool);
    bottom_line_summary(&summary, report);
    text_write_bold(out, 0, buffer_text(&summary), style);
    for (size_t i = 0; i < commands.count; i++) {
        wrap_never(out, "  ", commands.items[i]);
    }
    buffer_free(&summary);
    pool_free(&pool);
}

static void write_errors(struct buffer *out, const struct outline *outline,
                         const struct finding *finding, size_t most)
{
    const char *label = "You get";
    for (size_t i = 0; i < finding->error_count && most > 0; i++) {
        const struct tool_error *error = &finding->errors[i];
        struct subjects modes = outline_same_errors(outline, finding, i);
        struct buffer phrase = {0};
        if (!subjects_any(&modes)) {
            continue;
        }
        if (outline->verbose) {
            phrase_subjects(&phrase, outline->report->catalogue, modes);
        } else {
            buffer_add(&phrase, node_string(error->mode->tool, "title"));
        }
        buffer_add(&phrase, ": ");
        if (text_starts(error->message, buffer_text(&phrase))) {
            buffer_truncate(&phrase, 0); /* The message names its tool itself. */
        }
        phrase_error(&phrase, error);
        text_write_phrase(out, label, &phrase);
        label = "";
        most--;
    }
}

static void write_details(struct buffer *out, const struct outline *outline,
                          const struct finding *finding, struct depth depth)
{
    struct buffer phrase = {0};
    bool verbose = depth.style.verbose;
    text_write_field(out, "Why", depth.is_short ? NULL : finding->why);
    if (verbose) {
        phrase_evidence(&phrase, finding);
        text_write_phrase(out, "Seen", &phrase);
    }
    write_errors(out, outline, finding, depth.is_short ? MOST_ERRORS : SIZE_MAX);
    text_write_ways(out, finding, verbose ? SIZE_MAX / 2 : depth.is_short ? 1 : MOST_WAYS, verbose);
}

static void write_findings(struct buffer *out, const struct outline *outline, struct depth depth)
{
    bool after_title = false;
    size_t count = outline->finding_count;
    size_t most = depth.is_short ? depth.in_full + MOST_TITLES : count;
    for (size_t i = 0; i < count && i < most; i++) {
        const struct finding *finding = outline->findings[i];
        struct buffer phrase = {0};
        bool title_only = outline_is_brief(outline, finding) || i >= depth.in_full;
        buffer_add(out, after_title ? "" : "\n");
        buffer_printf(&phrase, "%s%s", finding->severity == SEVERITY_NOTE ? "Note: " : "",
                      finding->title);
        text_write_heading(out, i + 1, buffer_text(&phrase), depth.style);
        buffer_free(&phrase);
        if (!title_only) {
            write_details(out, outline, finding, depth);
        }
        after_title = title_only;
    }
    if (count > most) {
        buffer_printf(out, "   And %zu more.\n", count - most);
    }
}

/* "see 1, 3" stands at the right margin, on the row's last line if it fits there. */
static void write_pointer(struct buffer *out, const struct row *row)
{
    struct buffer pointer = {0};
    buffer_add(&pointer, "see ");
    outline_add_numbers(&pointer, row);
    buffer_truncate(out, out->length - 1);
    if (wrap_column(out) + 2 + pointer.length > WRAP_WIDTH) {
        buffer_add_char(out, '\n');
    }
    buffer_printf(out, "%s%s\n", wrap_spaces(WRAP_WIDTH - wrap_column(out) - pointer.length),
                  buffer_text(&pointer));
    buffer_free(&pointer);
}

static void write_rows(struct buffer *out, const struct outline *outline, struct text_style style)
{
    for (size_t i = 0; i < outline->row_count; i++) {
        const struct row *row = &outline->rows[i];
        struct buffer phrase = {0};
        bool first_of_kind = i == 0 || !row->verdict->mode->tool != !row[-1].verdict->mode->tool;
        buffer_add(out, first_of_kind ? "\n  " : "  ");
        text_write_status(out, row->verdict->status, style);
        phrase_subjects(&phrase, outline->report->catalogue, row->subjects);
        if (row->verdict->status == STATUS_UNKNOWN) {
            buffer_add(&phrase, "; ");
            (style.verbose ? phrase_missing : phrase_doubt)(&phrase, row->verdict);
        }
        wrap_prose(out, wrap_spaces(ROW_INDENT), buffer_text(&phrase));
        if (row->finding_count) {
            write_pointer(out, row);
        }
        buffer_free(&phrase);
    }
}

static void write_dead_ends(struct buffer *out, const struct report *report,
                            struct text_style style)
{
    for (size_t i = 0; i < report->dead_end_count; i++) {
        const struct dead_end *end = &report->dead_ends[i];
        struct buffer phrase = {0};
        phrase_dead_end(&phrase, end);
        buffer_add_char(out, '\n');
        text_write_bold(out, 0, buffer_text(&phrase), style);
        for (size_t j = 0; j < end->open_count; j++) {
            buffer_add(out, "  ");
            text_write_route(out, 2, &end->open[j]);
        }
        buffer_free(&phrase);
    }
}

static void add_others(struct buffer *out, const struct report *report, const char *start,
                       enum status status)
{
    struct subjects others = {0};
    for (size_t i = 0; i < report->verdict_count; i++) {
        const struct verdict *verdict = &report->verdicts[i];
        if (!verdict->mode->tool && verdict->status == status &&
            subjects_have(&report->prominent, verdict->subject) &&
            !subjects_have(&report->asked, verdict->subject)) {
            subjects_add(&others, verdict->subject);
        }
    }
    if (subjects_any(&others)) {
        buffer_join(out, " ", start);
        phrase_subjects(out, report->catalogue, others);
        buffer_add_char(out, '.');
    }
}

static bool has_target(const struct report *report)
{
    return facts_is(report->derived, "target.kind", "none") == TRUTH_NO;
}

static void write_closing(struct buffer *out, const struct report *report)
{
    struct buffer phrase = {0};
    add_others(&phrase, report, "Also closed: ", STATUS_BLOCKED);
    add_others(&phrase, report, "Open, with a flaw: ", STATUS_DEGRADED);
    for (size_t i = 0; i < report->dead_end_count && !has_target(report); i++) {
        buffer_join(&phrase, " ", report->dead_ends[i].title);
        buffer_add_char(&phrase, '.');
    }
    buffer_join(&phrase, " ", "For all of it, add -v.");
    buffer_add_char(out, '\n');
    wrap_prose(out, "", buffer_text(&phrase));
    if (report->answer && report->answer->step_count && !report->answer->how &&
        !report->answer->steps[0].wraps) {
        buffer_add(out,
                   "To keep the fixes over a reboot, or undo them: profdoctor fix --persist\n");
    }
    buffer_free(&phrase);
}

static void write_report(struct buffer *out, const struct outline *outline, struct depth depth)
{
    const struct report *report = outline->report;
    struct buffer machine = {0};
    if (report->answer) {
        write_answer(out, report, depth.style);
        buffer_add_char(out, '\n');
    }
    phrase_machine(&machine, report->derived);
    wrap_prose(out, "", buffer_text(&machine));
    buffer_free(&machine);
    if (!depth.is_short || has_target(report)) {
        write_dead_ends(out, report, depth.style);
    }
    bool only_command =
        report->command && outline->row_count == 1 && report->command->status != STATUS_UNKNOWN;
    if (!depth.is_short && !only_command) {
        write_rows(out, outline, depth.style);
    }
    write_findings(out, outline, depth);
    if (depth.is_short) {
        write_closing(out, report);
    }
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++) {
        count += *text == '\n';
    }
    return count;
}

void text_write_report(struct buffer *out, const struct report *report, struct text_style style)
{
    struct outline outline;
    bool is_short = !style.verbose && !report_is_selective(report);
    struct depth depth = {style, is_short, is_short ? MOST_IN_FULL : SIZE_MAX};
    size_t start = out->length;
    outline_make(report, style.verbose, &outline);
    if (is_short) {
        outline_keep_essentials(&outline);
    }
    write_report(out, &outline, depth);
    while (is_short && depth.in_full > 0 && count_lines(buffer_text(out) + start) > SCREEN_LINES) {
        buffer_truncate(out, start);
        depth.in_full--;
        write_report(out, &outline, depth);
    }
    outline_free(&outline);
}
