#!/bin/sh
# Compiles the core of Debian's SELinux policy, labels the files and enforces it. The lab's own
# shell and systemd stay permissive, so only what runcon starts is bound.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }
cd /usr/share/selinux/default
mkdir -p /var/lib/selinux
printf 'SELINUX=permissive\nSELINUXTYPE=default\n' >/etc/selinux/config
# The display manager's login would pull in most other modules.
busybox bzcat base.pp.bz2 | /usr/libexec/selinux/hll/pp | grep -v '^(selinuxuser sddm ' >/run/base.cil
cat >/run/lab.cil <<'END'
(typepermissive kernel_t)
(typepermissive init_t)
(allow domain kernel_t (fd (use)))
(allow domain kernel_t (process (sigchld)))
(allow domain file_type (fifo_file (read write getattr)))
END
semodule -n -s default -i /run/base.cil -i /run/lab.cil -i unconfined.pp.bz2 -i unprivuser.pp.bz2 \
    -i xdg.pp.bz2
load_policy
cp /opt/bin/py-spy /usr/local/bin
setfiles -F /etc/selinux/default/contexts/files/file_contexts / /tmp /dev
setenforce 1
