#!/usr/bin/env bash
# Runs a command beside a one-node Slurm on loopback: slurm.sh COMMAND...
# It installs Debian's packages and authenticates nobody, so it is for root on a throwaway machine.
set -euo pipefail
command -v slurmctld >/dev/null || DEBIAN_FRONTEND=noninteractive apt-get install -qy slurmctld slurmd slurm-client >&2

state=$(mktemp -d)
host=$(hostname -s)
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
MinJobAge=3600
StateSaveLocation=$state
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000
PartitionName=main Nodes=$host Default=YES MaxTime=INFINITE State=UP
CONF

# Snakemake's plugin clears SLURM_CONF before it calls srun.
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$state/srun"
chmod +x "$state/srun"
PATH=$state:$PATH

trap 'kill $(jobs -p); wait; rm -rf "$state"' EXIT
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D >"$state/slurmd.log" 2>&1 &
timeout 60 bash -c 'until [[ $(sinfo -ho %t) == idle ]]; do sleep 1; done' || { tail "$state"/*.log >&2; exit 1; }

"$@"
squeue --states=all --noheader --format='submitted %T %m %l %k'
