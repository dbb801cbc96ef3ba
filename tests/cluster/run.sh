#!/usr/bin/env bash
# Runs the smoke preset through a real one-node SLURM, and compares it with a local run.
#
# Everything lives in private network, mount and process namespaces: traffic stays on loopback,
# a real cluster's /etc/slurm is hidden rather than touched, and no daemon outlives the test.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

if [[ ${1:-} != inside ]]; then
    for program in slurmctld slurmd sbatch munged mungekey ip unshare; do
        command -v $program >/dev/null ||
            { echo "$program is missing: apt-get install slurm-wlm munge iproute2" >&2; exit 2; }
    done
    [[ $EUID == 0 ]] || { echo "Run this as root: it creates namespaces." >&2; exit 2; }
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    timeout --kill-after 10 1800 \
        unshare --net --mount --pid --fork --kill-child --mount-proc "$0" inside "$work"
    exit
fi

work=$2
host=$(hostname -s)
chmod 755 "$work"
mkdir "$work"/{etc,state,spool}
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # without a second address SLURM resolves nothing

echo "CgroupPlugin=cgroup/v1" >"$work/etc/cgroup.conf"
cat >"$work/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
SlurmdUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
EnforcePartLimits=ALL
ReturnToService=2
MinJobAge=86400
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
# Snakemake's plugin drops SLURM_CONF before its inner srun, so the files must be in /etc/slurm.
mount --bind "$work/etc" /etc/slurm

mungekey --create --keyfile "$work/munge.key"
munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --log-file "$work/munge.log" --seed-file "$work/munge.seed"
slurmctld
slurmd
until sinfo --noheader --format %T | grep -q idle; do sleep 1; done

cd "$root"
run=(estimates --cores 2 --quiet rules --config preset=smoke)
slurm=(--profile "$root/profiles/slurm" --slurm-no-account --slurm-status-command squeue
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2)
snakemake --directory "$work/cluster" "${slurm[@]}" "${run[@]}"
submitted=$(squeue --noheader --states COMPLETED | wc -l)
((submitted > 0)) || { echo "No job went through SLURM." >&2; exit 1; }
snakemake --directory "$work/local" "${run[@]}"
python tests/cluster/compare.py "$work/cluster" "$work/local"

# A user's own file with its later parts, and a method of theirs that never returns.
python tests/cluster/own.py prepare "$work/cluster"
snakemake own estimates --directory "$work/cluster" --configfile "$work/cluster/mine.yaml" \
    "${slurm[@]}" --cores 2 --quiet rules
python tests/cluster/own.py check "$work/cluster"
squeue --noheader --states COMPLETED --format %k | grep -c own_score | grep -qx 3 ||
    { echo "The three parts were not scored by three jobs." >&2; exit 1; }
echo "SLURM ran $(squeue --noheader --states COMPLETED | wc -l) jobs."
