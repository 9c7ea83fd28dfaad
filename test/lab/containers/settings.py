"""Reads the runtimes, and the scenes that are played in them."""

import shlex
import tomllib
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from checks.oracles import ORACLES, Oracle
from emulation.guests import GUESTS

HERE = Path(__file__).resolve().parent
PERF = ["perf-record", "perf-record-system", "perf-tracepoint"]
ATTACH = ["perf-record-attach", "strace-attach", "gdb-attach", "py-spy-attach"]
BPF = ["bpftrace", "bpftrace-tracepoint"]
GROUPS = {"perf": PERF, "attach": ATTACH, "bpf": BPF, "run": ["strace-run", "gdb-run"],
          "all": PERF + ATTACH + BPF}
SYSCTLS = {"paranoid": "kernel.perf_event_paranoid", "yama": "kernel.yama.ptrace_scope"}


@dataclass(frozen=True)
class Runtime:
    named: str
    start: str
    needs: str = ""
    advice: str = ""
    with_sudo: str = ""


RUNTIMES = {name: Runtime(named=keys.pop("is"), **keys)
            for name, keys in tomllib.loads((HERE / "runtimes.toml").read_text()).items()}


@dataclass(frozen=True)
class Place:
    """A container, a service or a session."""

    runtime: str
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Setting:
    """All that decides how a tool fares, so that what was seen in it once need not be run again."""

    place: Place
    on_host: tuple[str, ...] = ()  # root's commands outside the place
    target_place: Place | None = None  # by default the profiler's own
    target_user: str = ""
    wrapper: str = ""  # before the tool's command


@dataclass(frozen=True)
class Scene:
    guest: str
    tool: str
    setting: Setting
    by_hand: str  # the cause for which there can be no command to paste
    text: str
    file: str

    @property
    def oracle(self) -> Oracle:
        return ORACLES[self.tool]

    def __str__(self) -> str:
        return f"{self.guest} {self.tool} {self.text}"


def parse_setting(words: dict[str, str], launch: list[str]) -> Setting:
    on_host = [f"sysctl -w {key}={words.pop(word)}" for word, key in SYSCTLS.items()
               if word in words]
    elsewhere = words.pop("target").split() if "target" in words else None
    return Setting(Place(launch[0], tuple(launch[1:])), tuple(on_host),
                   Place(elsewhere[0], tuple(elsewhere[1:])) if elsewhere else None,
                   words.pop("owner", ""))


def parse(line: str, file: str) -> list[Scene]:
    guests, tools, *rest = shlex.split(line)
    before = list(takewhile(lambda word: word not in RUNTIMES, rest))
    words = dict(word.split("=", 1) for word in before)
    by_hand = words.pop("by-hand", "")
    setting = parse_setting(words, rest[len(before):])
    scenes = [Scene(f"containers{guest}", tool, setting, by_hand, shlex.join(rest), file)
              for guest in guests.replace("*", "12,13,-testing").split(",")
              for name in tools.split(",") for tool in GROUPS.get(name, [name])]
    unknown = [*words, *{scene.guest for scene in scenes} - set(GUESTS),
               *{scene.tool for scene in scenes} - set(ORACLES)]
    if unknown:
        raise ValueError(f"what is {', '.join(unknown)}?")
    return scenes


def load() -> list[Scene]:
    scenes = []
    for path in sorted((HERE / "scenes").glob("*.txt")):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            try:
                if line.strip() and not line.startswith("#"):
                    scenes += parse(line, path.stem)
            except (ValueError, IndexError) as error:
                raise SystemExit(f"lab: {path.name}:{number}: {error}") from error
    return scenes
