"""Starts containers in a guest, and runs profdoctor and the tools in them."""

import json
import re
import shlex
from itertools import count
from string import Template

from checks.comparison import RECORDINGS, Reality
from checks.oracles import Oracle
from containers.settings import RUNTIMES, Place, Setting
from emulation.qemu import Outcome, Shell
from situations import commands
from situations.init import UNITS, start_systemd
from situations.staged import Disagreement, Json, must

# It speaks first, since Podman 4 loses what it is told before then.
SHELL = "/bin/sh -c 'echo; echo @@left 0; exec sh -s'"
VOLUMES = "-v /usr:/usr:ro -v /opt:/opt:ro"
# Once for each shell, since gVisor takes seconds to start a process here.
PRELUDE = ("${prepared:-false} || { prepared=true; export LC_ALL=C "
           "PATH=/app:/usr/local/bin:/usr/sbin:/usr/bin:/opt/bin; "
           "export HOME=$(mktemp -d); chmod 777 $HOME; cd $HOME; }")
RESET = "; ".join([f"rm -rf {UNITS}/lab.service.d", "sysctl -qp /run/defaults",
                   *commands.tracefs("")])
TOOL_LIMIT = 45  # seconds


class NotStarted(Disagreement):
    """The runtime refused the options."""


def without_pid(text: str, pid: object) -> str:
    """Each run has a target of its own."""
    return re.sub(rf"(?<=[ /]){pid}\b", "$pid", text) if pid else text


class Room:
    """The shell of a place, which the guest's shell speaks to through two pipes."""

    def __init__(self, shell: Shell, place: Place, name: str, target_name: str) -> None:
        self.shell, self.place, self.name = shell, place, name
        options = shlex.join(option.replace("$app", target_name) for option in place.options)
        start = Template(RUNTIMES[place.runtime].start).substitute(name=name, options=options,
                                                                   volumes=VOLUMES, shell=SHELL)
        self.pipe = f"/run/{name}"
        # The sleep keeps both pipes open while a service restarts.
        shell.run(f"mkfifo {self.pipe}.in {self.pipe}.out; sleep 1d <>{self.pipe}.in "
                  f"1<>{self.pipe}.out 2>&1 & keeper_{name}=$!; "
                  f"{{ {start} || printf '\\n@@left 125\\n'; }} "
                  f"<>{self.pipe}.in 1<>{self.pipe}.out 2>&1 & launcher_{name}=$!")
        started = self.listen()
        if started.status != 0:
            raise NotStarted(f"`{start}` did not start:\n{started.output}")

    def run(self, script: str) -> Outcome:
        order = f"{PRELUDE}; {{ {script}\n}} </dev/null 2>&1; printf '\\n@@left %d\\n' $?"
        self.shell.run(f"printf '%s\\n' {shlex.quote(order)} 1<>{self.pipe}.in")
        return self.listen()

    def listen(self) -> Outcome:
        answer = self.shell.run(f"sed '/^@@left /q' <>{self.pipe}.out").output
        output, _, status = answer.rpartition("\n@@left ")
        # The shell speaks of each target that was killed.
        return Outcome(int(status), re.sub(r"(?m)^Killed\n", "", output))

    def close(self) -> None:
        self.shell.run(f"echo exit 1<>{self.pipe}.in; wait $launcher_{self.name}; "
                       f"kill $keeper_{self.name}")


class Stage:
    """A guest with its runtimes. One setting stands on it at a time."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.names = (f"lab{number}" for number in count())
        self.started: set[str] = {""}
        self.rooms: list[Room] = []  # the profiler's is the last, and the target's the first
        self.pid = ""  # of the last target
        self.standing: Setting | None = None
        self.realities: dict[tuple[Setting, Oracle], Reality] = {}
        start_systemd(shell)
        shell.run("mount -t debugfs none /sys/kernel/debug; cd /")
        must(shell, "making the image", "start-runtimes")

    def open(self, place: Place) -> None:
        needs = RUNTIMES[place.runtime].needs
        if needs not in self.started:
            must(self.shell, f"starting {needs}", f"start-runtimes {needs}")
            self.started.add(needs)
        target_name = self.rooms[0].name if self.rooms else ""
        self.rooms.append(Room(self.shell, place, next(self.names), target_name))

    def enter(self, setting: Setting) -> None:
        wanted = Setting(setting.place, setting.on_host, setting.target_place)
        if wanted == self.standing:
            return
        self.standing = None
        keeps_target = bool(self.rooms) and self.rooms[0].place == setting.target_place
        while len(self.rooms) > keeps_target:
            self.rooms.pop().close()
        self.shell.run(RESET)
        if setting.target_place and not keeps_target:
            self.open(setting.target_place)
        self.open(setting.place)
        for command in setting.on_host:
            must(self.shell, f"`{command}`", f"sh -c {shlex.quote(command)}")
        self.standing = wanted

    def start_target(self, setting: Setting, oracle: Oracle) -> str:
        """Its PID as the profiler's user would learn it: the host's, unless they share another."""
        user = commands.become(setting.target_user, []) if setting.target_user else []
        program = "python3 $(command -v hot.py)" if oracle.program == "py-spy" else "target stay"
        started = self.rooms[0].run(f": >pid; {' '.join(user)} {program} >pid 2>&1 & "
                                    "until read -r own <pid; do sleep 0.05; done; echo $own")
        pid = started.output.strip()
        if not pid.isdigit():
            raise Disagreement(f"the target did not start: {pid}")
        if len(self.rooms) == 1 or len({room.run("readlink /proc/self/ns/pid").output
                                        for room in self.rooms}) == 1:
            return pid
        return must(self.shell, "finding the target", "pgrep -nf 'target stay|hot.py'").strip()

    def run(self, setting: Setting, oracle: Oracle, script: str) -> Outcome:
        """With a target of its own, since a tool that fails can leave one stopped."""
        self.enter(setting)
        if "$pid" not in oracle.command:
            self.pid = ""
            return self.rooms[-1].run(script)
        self.pid = self.start_target(setting, oracle)
        outcome = self.rooms[-1].run(f"pid={self.pid}; {script}")
        if self.shell.run("pkill -9 -f 'target stay|hot.py'").status != 0:
            self.rooms[0].run("kill -9 $own")  # gVisor's processes are not the guest's.
        return outcome

    def ask(self, setting: Setting, oracle: Oracle, question: str) -> tuple[int, Json]:
        outcome = self.run(setting, oracle, f"{setting.wrapper} profdoctor --json {question}")
        try:
            return outcome.status, dict(json.loads(outcome.output))
        except ValueError as error:
            raise Disagreement(f"profdoctor gave no report (status {outcome.status}):\n"
                               f"{outcome.output[:400]}") from error

    def observe(self, setting: Setting, oracle: Oracle) -> Reality:
        if (setting, oracle) not in self.realities:
            script = oracle.script(f"timeout -s KILL {TOOL_LIMIT} {setting.wrapper}", "perf.*")
            script = f"{{ {script}; }} >output 2>&1; cat output"  # perf would record into a pipe.
            for _ in range(RECORDINGS):
                output = self.run(setting, oracle, script).output
                if oracle.gave_data(output) or not oracle.may_have_missed(output):
                    break
            if "sched:" in oracle.command and oracle.program == "perf":
                self.standing = None  # The next tool must not find the tracefs that it mounted.
            self.realities[setting, oracle] = Reality(oracle.gave_data(output),
                                                      without_pid(output, self.pid))
        return self.realities[setting, oracle]
