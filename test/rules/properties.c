/* What must hold for any facts. The machines are the cases' own, crossed by a seeded generator. */
#include "base/text.h"
#include "cli/input/saved.h"
#include "output/json.h"
#include "rules/derive/derive.h"
#include "rules/fix/plan.h"
#include "rules/judge/whatif.h"
#include "test/support/fixtures.h"

enum { SEEDS = 10, MACHINES_FOR_A_SEED = 60, FORGETTINGS = 25 };

static uint32_t state;

static size_t random_below(size_t limit)
{
    state = state * 1664525U + 1013904223U;
    return (state >> 8) % limit;
}

static const cJSON *random_case(void)
{
    return cJSON_GetArrayItem(fixture_cases(),
                              (int)random_below((size_t)cJSON_GetArraySize(fixture_cases())));
}

/* No machine could give these crossings. */
static void mend_contradictions(struct facts *facts)
{
    if (facts_true(facts, "target.kernel_thread") == TRUTH_YES ||
        facts_true(facts, "target.main_thread_ended") == TRUTH_YES) {
        fixture_change(facts, fixture_json("{'target.runtime': '?', 'target.dumpable': '?'}"));
    }
    if (facts_get(facts, "trial.cycles") && facts_get(facts, "trial.instructions")) {
        fixture_change(facts, fixture_json("{'pmu.state': '?'}"));
    }
    if (facts_true(facts, "user.administrator") == TRUTH_NO) {
        fixture_change(facts, fixture_json("{'user.privileges': ['SeSystemProfilePrivilege']}"));
    }
    if (facts_true(facts, "target.protected") == TRUTH_YES) {
        facts_set_string(facts, "target.process_access", "denied");
    }
    if (facts_get(facts, "kernel.lockdown")) {
        fixture_change(facts, fixture_json("{'trial.lockdown': '?'}"));
    }
    if (facts_is(facts, "user.elevation_type", "limited") == TRUTH_YES) {
        facts_set_bool(facts, "user.elevated", false);
    }
    struct facts *derived = derive_all(facts);
    bool has_no_pmu = facts_true(derived, "pmu.usable") == TRUTH_NO;
    facts_free(derived);
    if (has_no_pmu && facts_above(facts, "etw.hardware_sources", 0) == TRUTH_YES) {
        facts_set_int(facts, "etw.hardware_sources", 0);
    }
}

static struct facts *random_machine(void)
{
    const cJSON *first = random_case();
    struct facts *facts = fixture_firing(first);
    for (size_t crossings = random_below(12); crossings > 0; crossings--) {
        const cJSON *other = random_case();
        if (text_equal(json_string(other, "on"), json_string(first, "on")) &&
            !json_get(json_get(other, "near"), "os.family")) {
            fixture_change(facts, json_get(other, random_below(3) ? "fires" : "near"));
        }
    }
    mend_contradictions(facts);
    return facts;
}

static struct question random_question(void)
{
    const struct catalogue *catalogue = fixture_catalogue();
    struct question question = {.strict = random_below(4) == 0};
    for (size_t count = random_below(4); count > 0; count--) {
        subjects_add(&question.subjects,
                     &catalogue->subjects[random_below(catalogue->subject_count)]);
    }
    return question;
}

static struct facts *copy_without(const struct facts *facts, size_t forgotten, size_t one_in)
{
    /* The first release's reports lack these, and must not turn unknown for it. */
    static const char *const newer[] = {"container.hides_sysfs", "target.outside_profile"};
    struct facts *copy = facts_new(NULL);
    for (size_t i = 0; i < facts_count(facts); i++) {
        const struct fact *fact = facts_at(facts, i);
        /*
         * Without a trial the kernel's rules decide, and without a version a tool is a current
         * one. Leaving those out asks another question; it does not forget an answer.
         */
        bool stays = text_index(fact->name, newer, ARRAY_LEN(newer)) >= 0 ||
                     text_starts(fact->name, "trial.") || text_ends(fact->name, "_version") ||
                     text_ends(fact->name, ".version") ||
                     (text_starts(fact->name, "tool.") && text_ends(fact->name, ".capabilities"));
        if (fact->value && (stays || (i != forgotten && (!one_in || random_below(one_in))))) {
            facts_set(copy, fact->name, cJSON_Duplicate(fact->value, true));
        }
    }
    return copy;
}

static void check_forgetting(const struct report *before, size_t forgotten, size_t one_in)
{
    struct facts *fewer = copy_without(before->facts, forgotten, one_in);
    struct report *after = report_judge(before->catalogue, fewer, before->question);
    bool same_target = text_equal(facts_string(before->derived, "target.kind"),
                                  facts_string(after->derived, "target.kind"));
    for (size_t i = 0; same_target && i < before->catalogue->subject_count; i++) {
        const struct verdict *verdict = &before->verdicts[i];
        if (verdict->status != STATUS_BLOCKED) {
            continue;
        }
        ck_assert_msg(after->verdicts[i].status >= STATUS_UNKNOWN, "%s (%s) works without %s%s",
                      verdict->subject->name, verdict->hit_count ? verdict->hits[0].rule->name : "",
                      facts_at(before->facts, forgotten)->name, one_in ? " and others" : "");
    }
    report_free(after);
    facts_free(fewer);
}

START_TEST(forgetting_never_turns_blocked_into_ok)
{
    state = (uint32_t)_i;
    for (int machine = 0; machine < MACHINES_FOR_A_SEED; machine++) {
        struct facts *facts = random_machine();
        struct report *before =
            report_judge(fixture_catalogue(), facts, fixture_question("attach"));
        for (size_t i = 0; i < FORGETTINGS; i++) {
            check_forgetting(before, random_below(facts_count(facts)),
                             i % 5 ? 0 : 2 + random_below(8));
        }
        report_free(before);
        facts_free(facts);
    }
}
END_TEST

START_TEST(no_case_is_cleared_by_forgetting_one_fact)
{
    struct facts *facts = fixture_firing(cJSON_GetArrayItem(fixture_cases(), _i));
    struct report *before = report_judge(fixture_catalogue(), facts, fixture_question("attach"));
    for (size_t i = 0; i < facts_count(facts); i++) {
        check_forgetting(before, i, 0);
    }
    report_free(before);
    facts_free(facts);
}
END_TEST

static void render(struct buffer *out, const struct facts *facts, struct question question)
{
    struct report *report = report_judge(fixture_catalogue(), facts, question);
    json_write_report(out, report, (struct json_stamp){"0.0.1", "2026-01-01T00:00:00Z"});
    report_free(report);
}

START_TEST(a_saved_report_is_judged_as_its_facts_were)
{
    state = (uint32_t)_i;
    for (int machine = 0; machine < MACHINES_FOR_A_SEED; machine++) {
        struct facts *facts = random_machine();
        struct question question = random_question();
        struct buffer first = {0};
        struct buffer second = {0};
        struct saved saved;
        struct problem problem = {""};
        render(&first, facts, question);
        bool read = saved_parse(fixture_catalogue(), first.data, &saved, &problem);
        ck_assert_msg(read, "%s", problem.text);
        render(&second, saved.facts, question);
        ck_assert(text_equal(first.data, second.data));
        buffer_free(&first);
        buffer_free(&second);
        facts_free(saved.facts);
        facts_free(facts);
    }
}
END_TEST

static struct subjects failures_without(const struct plan *plan, size_t left_out)
{
    struct facts *facts = facts_new(plan->before->facts);
    for (size_t i = 0; i < plan->step_count; i++) {
        whatif_apply(fixture_catalogue(), facts, i == left_out ? NULL : plan->steps[i].fix.sets);
    }
    struct report *report = report_judge(fixture_catalogue(), facts, plan->before->question);
    struct subjects failures = plan_failures(report);
    report_free(report);
    facts_free(facts);
    return failures;
}

START_TEST(a_plan_breaks_nothing_and_needs_each_step)
{
    state = (uint32_t)_i;
    for (int machine = 0; machine < MACHINES_FOR_A_SEED; machine++) {
        struct facts *facts = random_machine();
        struct plan *plan =
            plan_make(fixture_catalogue(), facts, random_question(), false, WIDTH_MACHINE);
        struct subjects left = failures_without(plan, plan->step_count);
        struct subjects at_first = plan_failures(plan->before);
        ck_assert(subjects_within(&left, &at_first));
        for (size_t i = 0; i < plan->step_count; i++) {
            struct subjects without = failures_without(plan, i);
            ck_assert_msg(!subjects_within(&without, &left), "needless: %s",
                          plan->steps[i].fix.command);
        }
        plan_free(plan);
        facts_free(facts);
    }
}
END_TEST

START_TEST(nothing_is_known_of_no_facts)
{
    struct facts *facts = facts_new(NULL);
    struct report *report = report_judge(fixture_catalogue(), facts, fixture_question(""));
    for (size_t i = 0; i < report->catalogue->subject_count; i++) {
        ck_assert_msg(report->verdicts[i].status == STATUS_UNKNOWN, "%s is not unknown",
                      report->verdicts[i].subject->name);
    }
    ck_assert_uint_eq(report->finding_count, 0);
    report_free(report);
    facts_free(facts);
}
END_TEST

SUITE("rules/properties")
{
    tcase_add_loop_test(tests, forgetting_never_turns_blocked_into_ok, 0, SEEDS);
    tcase_add_loop_test(tests, no_case_is_cleared_by_forgetting_one_fact, 0,
                        cJSON_GetArraySize(fixture_cases()));
    tcase_add_loop_test(tests, a_saved_report_is_judged_as_its_facts_were, 0, SEEDS);
    tcase_add_loop_test(tests, a_plan_breaks_nothing_and_needs_each_step, 0, SEEDS);
    tcase_add_test(tests, nothing_is_known_of_no_facts);
}
