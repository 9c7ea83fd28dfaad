"""Applies the fixes that speak to systemd, with a real one as the guest's first process."""

import json
import shlex
from collections.abc import Callable, Iterator
from functools import partial

from checks import remedies
from checks.oracles import ORACLES
from emulation.qemu import Shell
from harness import Check, Job, Lab
from situations.init import UNITS, start_systemd
from situations.staged import Disagreement, must

ORACLE = ORACLES["perf-record-system"]
SERVICE = """[Unit]
DefaultDependencies=no
[Service]
Type=oneshot
RemainAfterExit=yes
User=alice
WorkingDirectory=/run/work
StandardOutput=truncate:/run/output
ExecStart=-/bin/sh /run/job
"""


def write(shell: Shell, path: str, text: str) -> None:
    must(shell, f"writing {path}", f"printf %s {shlex.quote(text)} >{path}")


def as_root(shell: Shell, script: str) -> None:
    must(shell, f"the script\n{script}\n", f"sh -c {shlex.quote(script)}")


def in_service(shell: Shell, job: str) -> str:
    write(shell, "/run/job", job)
    output = must(shell, "the service", "systemctl restart lab && cat /run/output")
    write(shell, "/run/job", "")
    return output


def require(shell: Shell, works: bool, when: str) -> None:
    output = in_service(shell, ORACLE.script(""))
    if ORACLE.gave_data(output) != works:
        raise Disagreement(f"the tool {'fails' if works else 'works'} {when}:\n{output[:600]}")


def drop_in(shell: Shell) -> None:
    """a drop-in gives a service its capability, and the undo takes it away"""
    script = in_service(shell, f"profdoctor fix --width service -- {ORACLE.command}")
    as_root(shell, script)
    as_root(shell, script)
    require(shell, True, f"after\n{script}")
    as_root(shell, remedies.undo_of(script))
    require(shell, False, "after the undo")


def persistence(shell: Shell) -> None:
    """systemd-sysctl loads a lasting fix after the files that it must override"""
    write(shell, "/etc/sysctl.d/zz-hardening.conf", "kernel.perf_event_paranoid = 3\n")
    script = in_service(shell, f"profdoctor fix --width machine --persist -- {ORACLE.command}")
    as_root(shell, script)
    must(shell, "the reboot", "sysctl -p /run/defaults && /lib/systemd/systemd-sysctl")
    require(shell, True, f"after a reboot and\n{script}")


def call_filter(shell: Shell) -> None:
    """the advised line opens a service's SystemCallFilter"""
    must(shell, "opening perf events", "sysctl -w kernel.perf_event_paranoid=0")
    text = SERVICE + "SystemCallFilter=@system-service\nSystemCallErrorNumber=EPERM\n"
    write(shell, f"{UNITS}/lab.service", text)
    must(shell, "reloading", "systemctl daemon-reload")
    require(shell, False, "under the filter")
    report = json.loads(in_service(shell, f"profdoctor --json --tool {ORACLE.subject}"))
    lines = [finding["fixes"][0]["command"] for finding in report["findings"]
             if finding["cause"] == "seccomp" and finding["severity"] == "blocked"]
    write(shell, f"{UNITS}/lab.service", text + "\n".join(lines))
    must(shell, "reloading", "systemctl daemon-reload")
    require(shell, True, f"with {lines}")


def attempt(shell: Shell, step: Callable[[Shell], None]) -> Check:
    try:
        step(shell)
    except Disagreement as error:
        return Check(f"systemd: {step.__doc__}", failure=str(error))
    return Check(f"systemd: {step.__doc__}")


def run(lab: Lab) -> Iterator[Check]:
    with lab.boot("deb12-systemd") as shell:
        must(shell, "staging", "sysctl -w kernel.perf_event_paranoid=2")
        start_systemd(shell)
        write(shell, f"{UNITS}/lab.service", SERVICE)
        for step in (drop_in, persistence, call_filter):
            yield attempt(shell, step)


def jobs(lab: Lab, _everything: bool) -> list[Job]:
    return [partial(run, lab)]
