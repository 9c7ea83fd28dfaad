#!/bin/sh
# Compiles a small program into /run/built/PROGRAM, with the flags given. The source is beside it as
# SOURCE.c, so that a fix's command for the compiler runs there as it is printed.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }
mkdir -p /run/built
cd /run/built
ln -sf gcc /usr/bin/cc
cat >SOURCE.c <<'END'
void *malloc(unsigned long);
long clock(void);
void *volatile kept;
__attribute__((noinline)) void lab_hot_spot(void)
{
    kept = malloc(4321);
    for (long end = clock() + 100000; clock() < end;)
        for (volatile int turn = 0; turn < 100000; turn++);
}
int main(void) { lab_hot_spot(); }
END
# The compiler is slow under emulation, so each kind is made once.
kind="kind$(printf %s "$*" | tr -c 'a-z0-9' _)"
[ -e "$kind" ] || cc -o "$kind" SOURCE.c "$@"
rm -f PROGRAM
cp "$kind" PROGRAM
