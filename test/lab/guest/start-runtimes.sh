#!/bin/sh
# Makes the image `lab` from this guest's own files, and starts each runtime named with it. The
# image holds the programs to be profiled; the profilers come from the guest's /usr and /opt.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }
root=/var/lib/lab/root
image=/var/lib/lab/image.tar

make_image() {
    mkdir -p $root
    cd $root
    mkdir -p app dev etc opt proc run sys tmp usr var/tmp
    chmod 1777 tmp var/tmp
    for name in bin sbin lib lib64; do ln -s usr/$name $name; done
    cp /etc/passwd /etc/group /usr/lib/os-release etc
    cp /usr/local/bin/target /usr/local/bin/hot.py app
    tar -cf $image .
    # Python's compiled files cannot be written from a container, and each start would make them anew.
    gdb -nx -batch
    python3 -c ''
}

daemon() {
    systemd-run -q -p DefaultDependencies=no -p Type=notify -p Delegate=yes -p KillMode=process \
        -p "StandardOutput=append:/run/$1.log" --unit "lab-$1" "$@" || { tail "/run/$1.log"; exit 1; }
}

start_containerd() {
    systemctl is-active -q lab-containerd || daemon containerd
}

start_docker() {
    start_containerd
    mkdir -p /etc/docker
    echo '{"runtimes": {"runsc": {"path": "/usr/bin/runsc", "runtimeArgs": ["--network=none"]}}}' \
        >/etc/docker/daemon.json
    daemon dockerd --containerd /run/containerd/containerd.sock --bridge none --iptables=false \
        --ip6tables=false --ip-forward=false --userland-proxy=false --log-driver none \
        --exec-opt native.cgroupdriver=cgroupfs
    docker import $image lab
}

import_to_containerd() {
    start_containerd
    configure_podman
    podman import -q $image lab
    podman save -q --format oci-archive -o $image.oci lab
    ctr images import --index-name lab $image.oci
}

# profile NAME RULES: all but tracing and capabilities is allowed.
profile() {
    echo "profile $1 flags=(attach_disconnected) { file, network, signal, unix, mount, $2 }" |
        apparmor_parser -rK
}

load_profiles() {
    profile open 'capability, ptrace,'
    profile no-ptrace 'capability,'
    profile own-peers 'capability, ptrace peer=own-peers,'
    profile no-capabilities 'ptrace,'
}

# What the packages' scripts and a login would have set up.
configure_podman() {
    echo alice:100000:65536 | tee /etc/subuid >/etc/subgid
    install -d -o alice -g alice /home/alice /run/user/2001
    printf '%s\n' '[containers]' 'log_driver = "none"' '[engine]' 'cgroup_manager = "cgroupfs"' \
        'events_logger = "none"' >/etc/containers/containers.conf
    printf '%s\n' '[storage]' 'driver = "overlay"' 'runroot = "/run/containers/storage"' \
        'graphroot = "/var/lib/containers/storage"' >/etc/containers/storage.conf
    as-alice sh -c 'mkdir -p ~/.config/containers &&
        printf "[storage]\ndriver = \"overlay\"\n" >~/.config/containers/storage.conf'
}

# write_filter NAME CALLS: a seccomp profile that refuses only those.
write_filter() {
    printf '{"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [{"names": [%s], "action": "%s"}]}' \
        "$2" SCMP_ACT_ERRNO >"/run/$1.json"
}

[ -e $image ] || (make_image)
write_filter no-perf '"perf_event_open"'
write_filter no-tracing '"perf_event_open", "ptrace"'
for runtime; do
    case $runtime in
    docker) start_docker ;;
    containerd) import_to_containerd ;;
    apparmor) load_profiles ;;
    selinux) enforce-selinux ;;
    podman) configure_podman && podman import -q $image lab ;;
    rootless) configure_podman && as-alice podman import -q $image lab ;;
    *) echo "start-runtimes: what is $runtime?" >&2 && exit 2 ;;
    esac
done
