#!/bin/sh
# Runs a command as alice, with the variables that her login would set.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }
exec setpriv --reuid alice --regid alice --init-groups \
    env HOME=/home/alice XDG_RUNTIME_DIR=/run/user/2001 "$@"
