"""Does what an answer's commands say, as a person would who pastes them."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from checks.oracles import Oracle
from containers.settings import RUNTIMES, Place, Setting
from containers.stage import without_pid
from situations.staged import Disagreement, Json

SHELL = '"${SHELL:-sh}"'
HOST_COMMANDS = ("sysctl -w ", "mount", "setsebool ", "mkdir -p /etc/systemd/")
WITHIN_SYS_ADMIN = ("PERFMON", "BPF")


def options_of_pod(line: str) -> list[str]:
    """What containerd is told for a piece of a pod's spec."""
    spec = json.loads(re.sub(r"(\w+):", r'"\1":', f"{{{line}}}"))
    context, options = spec.pop("securityContext", {}), []
    for name in context.pop("capabilities", {}).get("add", []):
        options += ["--cap-add", f"CAP_{name}"]
    if "runAsUser" in context:
        options += ["--user", str(context.pop("runAsUser"))]
    if context.pop("appArmorProfile", None) == {"type": "Unconfined"}:
        options += ["--apparmor-default-profile", ""]
    paths = {volume["name"]: volume["hostPath"]["path"] for volume in spec.pop("volumes", [])}
    for mount in spec.pop("volumeMounts", []):
        mode = "ro" if mount.get("readOnly") else "rw"
        options += ["--mount", f"type=bind,src={paths[mount['name']]},dst={mount['mountPath']},"
                               f"options=rbind:{mode}"]
    if spec or context:
        raise Disagreement(f"the lab cannot give containerd `{line}`")
    return options


def launcher_options(place: Place, line: str) -> list[str] | None:
    if place.runtime == "pod" and re.match(r"\w+: ", line):
        return options_of_pod(line)
    pattern = RUNTIMES[place.runtime].advice
    if pattern and (match := re.fullmatch(pattern, line)):
        return [match[1]] if place.runtime == "service" else shlex.split(match[1])
    return None


def follow_line(setting: Setting, line: str, typed: str) -> Setting:
    place, bare = setting.place, line.removeprefix("sudo ")
    if bare.startswith("sh -c "):
        bare = shlex.split(bare)[2]
    if bare.startswith(HOST_COMMANDS):
        return replace(setting, on_host=(*setting.on_host, bare))
    if bare != line:
        if not RUNTIMES[place.runtime].with_sudo:
            raise Disagreement(f"there is no sudo to paste this into: {line}")
        place = replace(place, runtime=RUNTIMES[place.runtime].with_sudo)
    if (options := launcher_options(place, bare)) is not None:
        return replace(setting, place=replace(place, options=(*place.options, *options)))
    for ending in (SHELL, typed):
        if ending and bare.endswith(f" {ending}"):
            return replace(setting, place=place, wrapper=bare.removesuffix(ending))
    raise Disagreement(f"this changes nothing that the tool depends on: {line}")


def follow(setting: Setting, oracle: Oracle, report: Json) -> tuple[Setting, Oracle]:
    command = report.get("command") or {}
    lines = report["answer"]["commands"]
    if command.get("instead"):
        program = "target" if oracle.command.endswith(" target") else "sleep 0.4"
        line = without_pid(lines[0], report["facts"].get("target.pid"))
        return setting, replace(oracle, command=line.replace("PROGRAM", program))
    if setting.place.runtime == "pod":  # The pieces of a spec refer to each other.
        spec = [line for line in lines if re.match(r"\w+: ", line)]
        lines = [line for line in lines if line not in spec] + ([", ".join(spec)] if spec else [])
    for line in lines:
        setting = follow_line(setting, line, shlex.join(command.get("words", [])))
    return setting, oracle


def each_option(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Each with its value, and with one capability or system call."""
    options: list[tuple[str, ...]] = []
    for word in words:
        if word.startswith("-") or not options or not options[-1][0].startswith("-"):
            options.append((word,))
        else:
            options[-1] += (word,)
    return options


def narrower(before: Setting, after: Setting) -> Iterator[tuple[str, Setting]]:
    """The settings that give less than the answer did. The tool must fail in each."""
    def with_options(options: list[tuple[str, ...]]) -> Setting:
        words = (*before.place.options, *(word for option in options for word in option))
        return replace(after, place=replace(after.place, options=words))

    if "--privileged" in before.place.options and after.place.runtime != before.place.runtime:
        return  # As root's it could take all that the answer adds.
    added = each_option(after.place.options[len(before.place.options):])
    has_admin = any("SYS_ADMIN" in word for word in after.place.options)
    for option in added:
        others = [other for other in added if other != option]
        is_covered = has_admin and option[-1].endswith(WITHIN_SYS_ADMIN)
        if not is_covered and option[0] != "--cpuset-cpus":  # That one only confines.
            yield f"without {shlex.join(option)}", with_options(others)
        if "SYS_ADMIN" in option[-1]:
            yield "with PERFMON and BPF for SYS_ADMIN", with_options(
                others + [(*option[:-1], option[-1].replace("SYS_ADMIN", name))
                          for name in WITHIN_SYS_ADMIN])
    for command in after.on_host[len(before.on_host):]:
        rest = tuple(other for other in after.on_host if other != command)
        if replace(after, on_host=rest) != before:
            yield f"without {command}", replace(after, on_host=rest)
