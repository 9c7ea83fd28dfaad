"""Makes systemd a guest's first process."""

from emulation.qemu import Shell

UNITS = "/etc/systemd/system"
# The shell that takes the lab's orders is the first process, so it leaves another in its place.
HAND_OVER = r"""{ printf '\n@@end 0\n'; exec sh -s; } <&1 &
    exec /lib/systemd/systemd --system --unit=lab.target --log-target=null --show-status=no"""


def start_systemd(shell: Shell) -> None:
    shell.run(rf"mkdir -p {UNITS}; printf '[Unit]\nDefaultDependencies=no\n' >{UNITS}/lab.target")
    shell.run(HAND_OVER)
    shell.run("until systemctl is-active -q lab.target; do sleep 0.2; done")
