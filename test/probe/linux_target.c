/* The Linux probes of a target, for runtimes that the tests cannot install. */
#include "test/support/fake_linux.h"
#include "test/support/fixtures.h"

#include <errno.h>
#include <string.h>

#define FACT(name, expected) fixture_assert_fact(fake_linux_probe(), name, expected)
#define WORDS(path, text) fake_linux_bytes(path, text, sizeof(text))

static void start_target(const char *executable, const char *library)
{
    char maps[256];
    fake_linux.request.pid = 42;
    fake_linux_status("42", 1000, "NStgid:\t42\t7\n");
    fake_linux_link("/proc/42/exe", executable);
    snprintf(maps, sizeof(maps), "7f00-7f10 r-xp 00000000 08:01 12 %s\n", library);
    fake_linux_file("/proc/42/maps", maps);
    fake_linux_file("/proc/42/environ", "");
}

static const struct {
    const char *executable, *library, *runtime, *version;
} runtimes[] = {
    {"/app/server", "/usr/share/dotnet/shared/Microsoft.NETCore.App/8.0.11/libcoreclr.so",
     "'dotnet'", "'8.0.11'"},
    {"/app/single-file", "/memfd:doublemapper (deleted)", "'dotnet'", "?"},
    {"/jdk/bin/java", "/jdk/lib/server/libjvm.so", "'jvm'", "'8.0'"},
    {"/usr/bin/nodejs (deleted)", "/lib/libc.so.6", "'node'", "?"},
    {"/usr/bin/uwsgi", "/usr/lib/libpython3.11.so.1.0", "'python'", "'3.11'"},
    {"/usr/bin/python3.12", "/lib/libc.so.6", "'python'", "'3.12'"},
    {"/usr/local/bin/ruby", "/usr/local/lib/libruby.so.3.4.1", "'ruby'", "'3.4.1'"},
    {"/usr/lib/erlang/erts-13.1.5/bin/beam.smp", "/lib/libc.so.6", "'erlang'", "'25'"},
    {"/usr/bin/node_exporter", "/lib/libpythonic.so", "'native'", "?"},
    {"/usr/bin/javac-helper", "/lib/libc.so.6", "'native'", "?"},
};

START_TEST(only_a_runtimes_own_profile_is_compared)
{
    start_target("/app/server", "/lib/libc.so.6");
    fake_linux_file("/proc/self/attr/current", "ours (enforce)\n");
    fake_linux_file("/proc/42/attr/current", "unconfined\n");
    FACT("target.outside_profile", "?");
    fake_linux_file("/proc/self/attr/current", "docker-default (enforce)\n");
    FACT("target.outside_profile", "true");
    fake_linux_file("/proc/42/attr/current", "docker-default (enforce)\n");
    FACT("target.outside_profile", "false");
}
END_TEST

START_TEST(runtimes_are_recognised)
{
    start_target(runtimes[_i].executable, runtimes[_i].library);
    fake_linux_file("/proc/42/root/jdk/release", "JAVA_VERSION=\"1.8.0_392\"\n");
    FACT("target.runtime", runtimes[_i].runtime);
    FACT("target.runtime_version", runtimes[_i].version);
}
END_TEST

START_TEST(old_dotnet_ignores_the_new_prefix)
{
    start_target("/usr/bin/dotnet", "/x/Microsoft.NETCore.App/3.1.0/libcoreclr.so");
    WORDS("/proc/42/environ", "DOTNET_PerfMapEnabled=1\0COMPlus_EnableDiagnostics=0");
    FACT("target.switches", "['diagnostics-off']");
    start_target("/usr/bin/dotnet", "/x/Microsoft.NETCore.App/8.0.0/libcoreclr.so");
    WORDS("/proc/42/environ", "DOTNET_PerfMapEnabled=1\0DOTNET_EnableWriteXorExecute=0");
    FACT("target.switches", "['perf-map', 'wx-off']");
}
END_TEST

START_TEST(a_switch_counts_only_for_its_runtime_and_in_its_place)
{
    start_target("/usr/bin/python3.12", "/lib/libc.so.6");
    WORDS("/proc/42/cmdline", "python3\0perf\0--perf-basic-prof");
    FACT("target.switches", "[]");
    WORDS("/proc/42/cmdline", "python3\0-X\0perf\0app.py");
    FACT("target.switches", "['perf-map']");
    start_target("/usr/bin/python3.11", "/lib/libc.so.6");
    FACT("target.switches", "[]");
    FACT("target.embeds_runtime", "false");
    start_target("/usr/bin/gdb", "/lib/libpython3.11.so.1.0");
    FACT("target.embeds_runtime", "true");
}
END_TEST

START_TEST(the_diagnostic_socket)
{
    start_target("/usr/bin/dotnet", "/x/libcoreclr.so");
    WORDS("/proc/42/environ", "TMPDIR=/scratch");
    FACT("target.diagnostic_socket", "'absent'");
    fake_linux_file("/proc/42/root/scratch/dotnet-diagnostic-7-1234-socket", "");
    FACT("target.diagnostic_socket", "'elsewhere'");
    struct host_file *socket = fake_linux_file("/tmp/dotnet-diagnostic-42-1234-socket", "");
    FACT("target.diagnostic_socket", "'denied'");
    socket->is_writable = true;
    FACT("target.diagnostic_socket", "'open'");
}
END_TEST

START_TEST(a_name_with_brackets_does_not_shift_the_start_time)
{
    start_target("/usr/bin/node", "/lib/libc.so.6");
    fake_linux_file("/proc/42/stat",
                    "42 (a) b (c) S 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 90000 0");
    struct host_file *map = fake_linux_file("/proc/42/root/tmp/perf-7.map", "1000 10 f\n");
    map->age = 99;
    FACT("target.perf_map_fresh", "true");
    FACT("target.perf_map_in_our_tmp", "false");
    map->age = 101;
    FACT("target.perf_map_fresh", "false");
    map->size = 0;
    FACT("target.perf_map", "false");
}
END_TEST

START_TEST(a_saved_id_makes_it_another_users)
{
    start_target("/bin/app", "/lib/libc.so.6");
    FACT("target.same_user", "true");
    fake_linux_status("42", 1000, "Gid:\t1000\t1000\t5\t1000\n");
    FACT("target.same_user", "false");
}
END_TEST

START_TEST(a_hidden_process_is_not_a_missing_one)
{
    fake_linux.request.pid = 42;
    FACT("target.hidden", "true");
    fake_linux.trials[TRIAL_EXISTS] = ESRCH;
    ck_assert_str_eq(fake_linux_problem(), "no process has PID 42");
}
END_TEST

START_TEST(a_target_that_exits_midway_is_unknown_not_refused)
{
    fake_linux.request.pid = 42;
    fake_linux_status("42", 1000, "");
    fake_linux.trials[TRIAL_ATTACH] = ESRCH;
    FACT("trial.attach", "?");
    FACT("trial.inspect", "?");
    FACT("target.runtime", "?");
}
END_TEST

START_TEST(programs_are_known_by_what_would_run_them)
{
    fake_linux_link("/usr/bin/python3", "/usr/bin/python3.9");
    fake_linux_file("/usr/bin/python3.9", "\177ELF");
    fake_linux_file("tool", "#!/usr/bin/env -S python3 -X faulthandler\r\nprint()\n");
    fake_linux.request.program = "tool";
    FACT("target.runtime_version", "'3.9'");
    FACT("target.switches", "['faulthandler']");

    fake_linux_file("app.dll", "MZ");
    fake_linux_file("app.runtimeconfig.json", "{\"tfm\": \"net9.0\", \"version\": \"9.0.0\"}");
    fake_linux_variable("DOTNET_PerfMapEnabled", "1");
    fake_linux.request.program = "app.dll";
    FACT("target.runtime_version", "'9.0.0'");
    FACT("symbols.double_mapped", "true");

    fake_linux_file("start.sh", "#!/bin/sh\n");
    fake_linux.request.program = "start.sh";
    FACT("target.runtime", "?");
    FACT("target.kind", "'program'");

    fake_linux_file("notes.txt", "hello");
    fake_linux.request.program = "notes.txt";
    ck_assert_ptr_nonnull(strstr(fake_linux_problem(), "notes.txt is no executable"));
}
END_TEST

START_TEST(a_commands_arguments_and_variables_count)
{
    const char *arguments[] = {"--perf-basic-prof", "app.js"};
    const char *variables[] = {"NODE_OPTIONS=--perf-prof", "NODE_OPTIONS"};
    fake_linux_file("node", "#!/bin/sh\n");
    fake_linux_variable("NODE_OPTIONS", "--interpreted-frames-native-stack");
    fake_linux.request.program = "node";
    FACT("target.switches", "['interpreted-frames']");
    fake_linux.request.variables = (struct names){variables, 1};
    FACT("target.switches", "['jitdump']");
    fake_linux.request.variables.count = 2;
    fake_linux.request.arguments = (struct names){arguments, 2};
    FACT("target.switches", "['perf-map']");
}
END_TEST

SUITE("probe/linux_target")
{
    tcase_add_test(tests, only_a_runtimes_own_profile_is_compared);
    tcase_add_loop_test(tests, runtimes_are_recognised, 0, ARRAY_LEN(runtimes));
    tcase_add_test(tests, old_dotnet_ignores_the_new_prefix);
    tcase_add_test(tests, a_switch_counts_only_for_its_runtime_and_in_its_place);
    tcase_add_test(tests, the_diagnostic_socket);
    tcase_add_test(tests, a_name_with_brackets_does_not_shift_the_start_time);
    tcase_add_test(tests, a_saved_id_makes_it_another_users);
    tcase_add_test(tests, a_hidden_process_is_not_a_missing_one);
    tcase_add_test(tests, a_target_that_exits_midway_is_unknown_not_refused);
    tcase_add_test(tests, programs_are_known_by_what_would_run_them);
    tcase_add_test(tests, a_commands_arguments_and_variables_count);
}
