"""Boots a guest under software emulation, with no network, and runs shell commands in it."""

import os
import re
import select
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from emulation.guests import Guest

BOARDS = {"x86_64": ("pc", "ttyS0"), "aarch64": ("virt", "ttyAMA0")}
# Fixed addresses and no mitigations let the emulator reuse the code that it has translated.
KERNEL_OPTIONS = ("quiet panic=-1 nokaslr norandmaps mitigations=off nosoftlockup no_timer_check "
                  "cryptomgr.notests init_on_alloc=0 tsc=reliable")
MARK = "profdoctor.lab"  # on the kernel's command line; without it no script of guest/ runs
TIME_LIMIT = 180  # seconds for one command; generous, since the machine may be busy
END = re.compile(rb"\n@@end (\d+)\n$")


class GuestLost(Exception):
    """The guest died or stopped answering."""


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str


@dataclass(frozen=True)
class Media:
    kernel: Path
    initramfs: Path
    disks: list[Path]


def command_line(guest: Guest, media: Media, console: str) -> list[str]:
    board, serial = BOARDS[guest.system.machine]
    command = [
        "setpriv", "--pdeathsig", "KILL",  # so that no guest outlives a lab that is killed
        f"qemu-system-{guest.system.machine}", "-M", board, "-accel", "tcg,thread=single",
        "-nodefaults", "-nic", "none", "-display", "none", "-no-reboot",
        "-m", "2048", "-smp", str(guest.cpus), *guest.qemu,
        "-kernel", str(media.kernel), "-initrd", str(media.initramfs),
        "-append", f"console={serial} {MARK} {KERNEL_OPTIONS} {guest.kernel_options}",
        "-serial", f"file:{console}", "-chardev", "stdio,id=shell,signal=off",
        "-device", "virtio-serial-pci", "-device", "virtserialport,chardev=shell",
    ]
    for disk in media.disks:
        command += ["-drive", f"file={disk},format=raw,if=virtio,snapshot=on"]
    return command


class Shell:
    """A root shell in a running guest. Whatever it changes is gone when it is closed."""

    def __init__(self, guest: Guest, media: Media) -> None:
        self.console = tempfile.NamedTemporaryFile()
        self.qemu = subprocess.Popen(command_line(guest, media, self.console.name),
                                     stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                     stderr=self.console)
        assert self.qemu.stdin and self.qemu.stdout
        self.orders, self.answers = self.qemu.stdin, self.qemu.stdout.fileno()

    def __enter__(self) -> "Shell":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.qemu.kill()
        self.qemu.communicate()
        self.console.close()

    def lost(self, reason: str) -> GuestLost:
        console = Path(self.console.name).read_text(errors="replace")
        return GuestLost(f"{reason}; its console ends:\n{console[-800:]}")

    def run(self, script: str, seconds: int = TIME_LIMIT) -> Outcome:
        """Runs the script in the guest's one shell, so that no process is started for it."""
        order = f"command eval {shlex.quote(script)} </dev/null; printf '\\n@@end %d\\n' $?\n"
        try:
            self.orders.write(order.encode())
            self.orders.flush()
        except BrokenPipeError as error:
            raise self.lost("the guest has stopped") from error
        deadline = time.monotonic() + seconds
        received = b""
        while not (end := END.search(received, max(0, len(received) - 32))):
            if not select.select([self.answers], [], [], max(0, deadline - time.monotonic()))[0]:
                raise self.lost(f"no answer to `{script}` in {seconds} s")
            if not (more := os.read(self.answers, 65536)):
                raise self.lost("the guest has stopped")
            received += more
        return Outcome(int(end[1]), received[:end.start()].decode(errors="replace"))
