#!/usr/bin/env bash
# Run a command beside a one-node SLURM that nothing else can see, and that ends with the command.
#
#   scripts/private_slurm.sh [--read-only FOLDER]... COMMAND...
#
# There is no network, and jobs cannot write to the folders named. Needs root, and Debian's
# slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
export PATH=$PATH:/usr/sbin

if [[ $$ != 1 ]]; then
    exec unshare --net --mount --pid --fork --mount-proc --kill-child bash "$0" "$@"
fi

read_only=()
while [[ ${1-} == --read-only ]]; do
    read_only+=("$2")
    shift 2
done
: "${1:?give a command to run}"

ip link set lo up
# With 127.0.0.1 alone, the resolver takes the machine to have no IPv4.
ip address add 127.0.0.2/8 dev lo

# Snakemake hides SLURM_CONF from job steps, so the configuration has to lie in its usual place.
state=/etc/slurm
mount -t tmpfs -o mode=755 slurm $state
host=$(hostname -s)
cat >$state/slurm.conf <<CONF
ClusterName=private
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation=$state/state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MinJobAge=86400
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(env -u OMP_NUM_THREADS nproc) RealMemory=$(awk '/MemTotal/ {print int($2 / 1024)}' /proc/meminfo)
PartitionName=main Nodes=ALL Default=YES State=UP
PartitionName=other Nodes=ALL State=UP
CONF

mungekey --create --keyfile $state/munge.key
munged --force --key-file $state/munge.key --socket $state/munge.socket \
    --pid-file $state/munge.pid --log-file $state/munge.log --seed-file $state/munge.seed
slurmctld -D >$state/slurmctld.log 2>&1 &
unshare --mount bash -ec 'for folder; do mount --bind -o ro "$folder" "$folder"; done; exec slurmd -D' \
    node "${read_only[@]}" >$state/slurmd.log 2>&1 &

until [[ $(sinfo --noheader --partition main --format %t 2>/dev/null) == idle ]]; do
    if ((SECONDS > 60)); then
        echo "SLURM did not start:" >&2
        tail $state/*.log >&2
        exit 1
    fi
    sleep 0.2
done

# This shell stays, to reap the processes that jobs leave behind.
"$@" || exit
