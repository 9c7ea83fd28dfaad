#!/bin/sh
# Makes the links by which the kernel's headers are found, as their package does.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }
release=$(uname -r)
mkdir -p "/lib/modules/$release"
ln -sfn "/usr/src/linux-headers-$release" "/lib/modules/$release/build"
ln -sfn "/usr/src/linux-headers-${release%-*}-common" "/lib/modules/$release/source"
