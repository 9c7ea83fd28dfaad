#!/bin/sh
# Stages the files by which a GPU's driver is seen, as the drivers' sources lay them out. There is no
# GPU behind them: each node is the null device. `stage-gpu none` takes them away again.
set -eu
grep -qw profdoctor.lab /proc/cmdline || { echo "$0 runs only in a guest of the lab" >&2; exit 1; }

put() {
    mkdir -p "${1%/*}"
    printf '%b\n' "$2" >"$1"
}

node() {
    mkdir -p "${1%/*}"
    mknod -m "$2" "$1" c 1 3
    chgrp "$3" "$1"
}

render_node() {
    mount -t tmpfs -o mode=755 gpu /sys/class
    mkdir -p /sys/class/drm/renderD128/device
    ln -s "../../bus/pci/drivers/$1" /sys/class/drm/renderD128/device/driver
    node /dev/dri/renderD128 666 105
}

nvidia=/proc/driver/nvidia
for part; do
    case $part in
    none)
        umount -q /proc/driver /sys/class /proc/sys/dev || :
        rm -rf /dev/nvidia* /dev/dri /dev/kfd /etc/modprobe.d/*nvidia.conf ;;
    nvidia-*)
        mount -t tmpfs -o mode=755 gpu /proc/driver
        put $nvidia/version "NVRM version: NVIDIA UNIX x86_64 Kernel Module  ${part#*-}.57.01  Thu"
        put $nvidia/params 'DeviceFileMode: 438\nRmProfilingAdminOnly: 1\nRegistryDwords: ""'
        put $nvidia/gpus/0000:01:00.0/information 'Model: \t\t NVIDIA A100-SXM4-40GB'
        node /dev/nvidiactl 666 0
        node /dev/nvidia0 666 0 ;;
    open) sed -i 's/AdminOnly: 1/AdminOnly: 0/' $nvidia/params ;;
    no-nodes) rm /dev/nvidia* ;;
    mig) put $nvidia/capabilities/gpu0/mig/gi1/ci0/access 'DeviceFileMinor: 13' ;;
    vgpu) put $nvidia/gpus/0000:01:00.0/information 'Model: \t\t NVIDIA A10-24Q' ;;
    profiler-node)
        put $nvidia-caps/sys-minors 'profiler-device 4324\nprofiler-context 4325'
        put $nvidia/capabilities/profiler-device 'DeviceFileMinor: 4324\nDeviceFileModify: 1'
        node /dev/nvidia-caps/nvidia-cap4324 400 0 ;;
    dcgm)
        cp /usr/bin/sleep /tmp/nv-hostengine
        /tmp/nv-hostengine 999 >/dev/null 2>&1 &
        until [ "$(cat /proc/$!/comm)" = nv-hostengine ]; do :; done ;;
    amd-*)
        render_node amdgpu
        node /dev/kfd 666 105
        put /sys/class/kfd/kfd/topology/nodes/0/properties 'cpu_cores_count 8\nsimd_count 0'
        put /sys/class/kfd/kfd/topology/nodes/1/properties \
            "simd_count 192\ngfx_target_version ${part#*-}\ndrm_render_minor 128"
        put /sys/class/drm/renderD128/device/power_dpm_force_performance_level auto ;;
    i915 | xe)
        render_node "$part"
        mount -t tmpfs -o mode=755 gpu /proc/sys/dev
        put /proc/sys/dev/i915/perf_stream_paranoid 1
        put /proc/sys/dev/xe/observation_paranoid 1 ;;
    closed) find /dev/kfd /dev/dri -type c -exec chmod 660 {} + 2>/dev/null || : ;;
    *) echo "stage-gpu: what is $part?" >&2 && exit 2 ;;
    esac
done
