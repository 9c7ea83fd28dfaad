#!/bin/sh
# Runs a shell on this script's input and output as lab.service, with the unit's lines given.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }
printf '%s\n' '[Unit]' DefaultDependencies=no StartLimitIntervalSec=0 '[Service]' \
    'ExecStart=/bin/sh -s' "StandardInput=file:$(readlink /proc/$$/fd/0)" \
    "StandardOutput=file:$(readlink /proc/$$/fd/1)" KillSignal=SIGKILL "$@" \
    >/etc/systemd/system/lab.service
systemctl daemon-reload
systemctl restart lab
printf '\n@@left 0\n'
