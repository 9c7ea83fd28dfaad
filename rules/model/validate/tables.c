#include "rules/model/validate/tables.h"

/* clang-format off */
const char *const format_systems[] = {"linux", "windows", NULL};
static const char *const types[] = {"integer", "boolean", "string", "version", "registers", "list",
                                    NULL};
static const char *const places[] = {"tool", "target", "machine", "container", "host", "cloud",
                                     NULL};
static const char *const widths[] = {"option", "run", "group", "service", "machine", NULL};
static const char *const bases[] = {"run", "source", "report", NULL};

static const struct field cause[] = {
    PLAIN("name", FIELD_NAME, FIELD_REQUIRED),
    PLAIN("meaning", FIELD_TEXT, FIELD_REQUIRED),
    END};

static const struct field fact[] = {
    PLAIN("name", FIELD_NAME, FIELD_REQUIRED),
    WORD("type", types, FIELD_REQUIRED),
    PLAIN("meaning", FIELD_TEXT, FIELD_REQUIRED),
    WORD("os", format_systems, 0),
    PLAIN("values", FIELD_SCALAR, FIELD_LIST),
    PLAIN("sysctl", FIELD_NAME, 0),
    REFERS("from", SECTION_FACTS, FIELD_LIST),
    REFERS("outdated_by", SECTION_FACTS, FIELD_LIST),
    PLAIN("kept_when", FIELD_CONDITION, 0),
    END};

static const struct field use[] = {
    GUARD,
    WORD("os", format_systems, 0),
    PLAIN("request", FIELD_REQUEST, 0),
    REFERS("needs", SECTION_COLLECTIONS, FIELD_LIST),
    REFERS("wants", SECTION_COLLECTIONS, FIELD_LIST),
    REFERS("blocked_by", SECTION_RULES, FIELD_LIST),
    REFERS("degraded_by", SECTION_RULES, FIELD_LIST),
    END};

static const struct field collection[] = {
    PLAIN("name", FIELD_NAME, FIELD_REQUIRED),
    PLAIN("title", FIELD_TEXT, FIELD_REQUIRED),
    WORD("os", format_systems, 0),
    PLAIN("default", FIELD_BOOLEAN, 0),
    PLAIN("needs_target", FIELD_BOOLEAN, 0),
    PLAIN("shown_when", FIELD_CONDITION, 0),
    PLAIN("only_when", FIELD_CONDITION, 0),
    PLAIN("by_name_only", FIELD_BOOLEAN, 0),
    PLAIN("probes", FIELD_NAME, FIELD_LIST),
    PLAIN("request", FIELD_REQUEST, 0),
    OBJECTS("uses", use),
    END};

static const struct field tool[] = {
    PLAIN("name", FIELD_NAME, FIELD_REQUIRED),
    PLAIN("title", FIELD_TEXT, FIELD_REQUIRED),
    PLAIN("shown_when", FIELD_CONDITION, 0),
    PLAIN("only_when", FIELD_CONDITION, 0),
    PLAIN("portable", FIELD_BOOLEAN, 0),
    PLAIN("debugger", FIELD_BOOLEAN, 0),
    PLAIN("no_routes", FIELD_BOOLEAN, 0),
    PLAIN("only_if_installed", FIELD_BOOLEAN, 0),
    PLAIN("executables", FIELD_TEXT, FIELD_LIST),
    PLAIN("paths", FIELD_TEXT, FIELD_LIST),
    PLAIN("windows_paths", FIELD_TEXT, FIELD_LIST),
    PLAIN("version_argument", FIELD_NAME, 0),
    PLAIN("no_version", FIELD_BOOLEAN, 0),
    PLAIN("probes", FIELD_NAME, FIELD_LIST),
    END};

static const struct field mode[] = {
    PLAIN("name", FIELD_NAME, FIELD_REQUIRED),
    REFERS("tool", SECTION_TOOLS, FIELD_REQUIRED),
    PLAIN("title", FIELD_TEXT, FIELD_REQUIRED),
    WORD("os", format_systems, 0),
    PLAIN("attaches", FIELD_BOOLEAN, 0),
    PLAIN("runs_in_target", FIELD_BOOLEAN, 0),
    PLAIN("by_name_only", FIELD_BOOLEAN, 0),
    PLAIN("request", FIELD_REQUEST, 0),
    OBJECTS("uses", use),
    REFERS("checks_first", SECTION_RULES, FIELD_LIST),
    END};

const struct field format_fix[] = {
    GUARD,
    WORD("where", places, 0),
    PLAIN("summary", FIELD_TEMPLATE, 0),
    PLAIN("command", FIELD_TEMPLATE, 0),
    PLAIN("persist", FIELD_TEMPLATE, 0),
    PLAIN("undo", FIELD_TEMPLATE, 0),
    PLAIN("cost", FIELD_TEMPLATE, 0),
    PLAIN("says_where", FIELD_BOOLEAN, 0),
    PLAIN("done_status", FIELD_NAME, 0),
    WORD("width", widths, 0),
    PLAIN("grants", FIELD_TEMPLATE, 0),
    PLAIN("launch", FIELD_TEMPLATE, 0),
    PLAIN("needs_command", FIELD_BOOLEAN, 0),
    PLAIN("wraps", FIELD_BOOLEAN, 0),
    PLAIN("as_root", FIELD_BOOLEAN, 0),
    PLAIN("sets", FIELD_VALUES, 0),
    PLAIN("last_resort", FIELD_BOOLEAN, 0),
    REFERS("keeps", SECTION_FACTS, 0),
    PLAIN("for", FIELD_SUBJECT, FIELD_LIST),
    REFERS("use", SECTION_SHARED_FIXES, 0),
    PLAIN("with", FIELD_ARGUMENTS, 0),
    END};

static const struct field shared_fixes[] = {
    PLAIN("name", FIELD_NAME, FIELD_REQUIRED),
    OBJECTS("fixes", format_fix),
    END};

const struct field format_route[] = {
    GUARD,
    WORD("os", format_systems, 0),
    REFERS("mode", SECTION_MODES, 0),
    PLAIN("preferred", FIELD_BOOLEAN, 0),
    PLAIN("summary", FIELD_TEMPLATE, FIELD_REQUIRED),
    PLAIN("command", FIELD_TEMPLATE, 0),
    END};

static const struct field rule_case[] = {
    GUARD,
    PLAIN("title", FIELD_TEMPLATE, 0),
    PLAIN("why", FIELD_TEMPLATE, 0),
    OBJECTS("fixes", format_fix),
    PLAIN("no_fix", FIELD_TEMPLATE, 0),
    OBJECTS("instead", format_route),
    END};

static const struct field guard[] = {GUARD, END};

#define TARGETS(field) {.name = (field), .kind = FIELD_TARGET, .flags = FIELD_LIST, .fields = guard}

static const struct field rule[] = {
    PLAIN("id", FIELD_NAME, FIELD_REQUIRED),
    REFERS("cause", SECTION_CAUSES, FIELD_REQUIRED),
    WORD("os", format_systems, 0),
    PLAIN("order", FIELD_INTEGER, 0),
    PLAIN("when", FIELD_CONDITION, FIELD_REQUIRED),
    EXCEPTIONS,
    TARGETS("blocks"),
    TARGETS("degrades"),
    TARGETS("notes"),
    PLAIN("title", FIELD_TEMPLATE, FIELD_REQUIRED),
    PLAIN("why", FIELD_TEMPLATE, 0),
    REFERS("evidence", SECTION_FACTS, FIELD_LIST),
    OBJECTS("fixes", format_fix),
    PLAIN("no_fix", FIELD_TEMPLATE, 0),
    OBJECTS("instead", format_route),
    OBJECTS("cases", rule_case),
    PLAIN("brief", FIELD_BOOLEAN, 0),
    PLAIN("alone", FIELD_BOOLEAN, 0),
    PLAIN("of_question", FIELD_BOOLEAN, 0),
    END};

static const struct field message[] = {
    GUARD,
    WORD("os", format_systems, 0),
    REFERS("modes", SECTION_MODES, FIELD_LIST | FIELD_REQUIRED),
    REFERS("rules", SECTION_RULES, FIELD_LIST | FIELD_REQUIRED),
    PLAIN("text", FIELD_TEMPLATE, FIELD_REQUIRED),
    PLAIN("unquoted", FIELD_BOOLEAN, 0),
    PLAIN("goes_on", FIELD_BOOLEAN, 0),
    WORD("basis", bases, FIELD_REQUIRED),
    END};

static const struct field reserved[] = {
    PLAIN("name", FIELD_NAME, FIELD_REQUIRED),
    PLAIN("names", FIELD_NAME, FIELD_LIST),
    END};

const struct field format_file_fields[] = {
    PLAIN("schema_version", FIELD_INTEGER, 0),
    PLAIN("about", FIELD_TEXT, 0),
    WORD("os", format_systems, 0),
    OBJECTS("causes", cause),
    OBJECTS("facts", fact),
    OBJECTS("collections", collection),
    OBJECTS("tools", tool),
    OBJECTS("modes", mode),
    OBJECTS("uses", use),
    OBJECTS("shared_fixes", shared_fixes),
    OBJECTS("rules", rule),
    OBJECTS("messages", message),
    OBJECTS("routes", format_route),
    OBJECTS("commands", format_command),
    OBJECTS("reserved", reserved),
    OBJECTS("signs", format_sign),
    OBJECTS("wordings", format_wording),
    OBJECTS("barrier_groups", format_barrier_group),
    END};
/* clang-format on */
