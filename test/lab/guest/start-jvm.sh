#!/bin/sh
# Starts a JVM that stays, with the options given, and prints its PID once it is up.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }
mkfifo -m 666 /tmp/jvm-in /tmp/jvm-out
cd /tmp
# The JDK's own debugger greets, and then waits for orders that never come.
/usr/lib/jvm/java-17-openjdk-amd64/bin/java -Xint -Xmx32m "$@" \
    -m jdk.jdi/com.sun.tools.example.debug.tty.TTY <>jvm-in 1<>jvm-out 2>&1 &
read -r _ <jvm-out
echo $!
