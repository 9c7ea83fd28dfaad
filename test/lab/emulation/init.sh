#!/busybox sh
# shellcheck shell=sh
# A guest's first process: mounts the root disk, then becomes a shell that takes the lab's orders.
set -eu
[ $$ = 1 ] && [ -x /busybox ] || exit 1

for module in /modules/*.ko; do
    # A module that fails to load shows below, as a missing disk or port.
    /busybox insmod "$module" || true
done
/busybox mkdir -p /dev /root
/busybox mount -t devtmpfs dev /dev
until [ -e /dev/vda ] && set -- /dev/vport* && [ -e "$1" ]; do
    /busybox sleep 0.05
done
/busybox mount -t ext4 -o noatime /dev/vda /root
/busybox mkdir -p /root/usr/local/bin /root/etc/sysctl.d /root/opt
/busybox cp -a /programs/* /root/usr/local/bin
/busybox mount -t proc proc /root/proc
/busybox mount -t sysfs sys /root/sys
/busybox mount -t securityfs security /root/sys/kernel/security
/busybox mount -t tmpfs -o mode=1777 tmp /root/tmp
/busybox mount -t tmpfs -o mode=755 run /root/run
if [ -e /dev/vdb ]; then
    /busybox mount -t ext4 -o ro /dev/vdb /root/opt
fi
/busybox ln -s /proc/self/fd /dev/fd
exec <>"$1" >&0 2>&0
/busybox mount -o move /dev /root/dev

export PATH=/usr/local/bin:/usr/sbin:/usr/bin:/opt/bin HOME=/tmp LC_ALL=C
# Not chroot: the kernel refuses user namespaces to a process in one.
exec /busybox switch_root /root /bin/sh -s
