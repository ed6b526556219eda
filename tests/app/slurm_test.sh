#!/usr/bin/env bash
# Runs sweeps on a real Slurm of one node. It lives in a network of its own, which has only loopback.
# Usage: slurm_test.sh RACKCAST
set -euo pipefail

if [[ -z ${IN_OWN_NETWORK-} ]]; then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  exec "${as_root[@]}" unshare --net env IN_OWN_NETWORK=1 "$0" "$@"
fi

rackcast=$(readlink -f "$1")
home=$(mktemp -d)
daemons=()
finish() {
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}"
  wait
  rm -rf "$home"
}
trap finish EXIT
fail() {
  echo "FAILED: $*" >&2
  tail -n 5 "$home"/*.log >&2
  exit 1
}
await() {
  for _ in $(seq 300); do
    "${@:2}" && return
    sleep 0.2
  done
  fail "waited in vain for $1"
}
has_tasks() { [[ -n $(squeue --noheader) ]]; }
has_no_tasks() { ! has_tasks; }
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

cd "$home"
chmod 755 .
mkdir state spool
ip link set lo up
# The resolver passes over 127.0.0.1 on a machine that has no other IPv4 address.
ip address add 127.0.0.2/8 dev lo
export SLURM_CONF=$home/slurm.conf RACKCAST_CATALOG=$home/no-catalog.json
cat >slurm.conf <<EOF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
EOF
mungekey --create --keyfile=munge.key
munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" --seed-file="$home/munge.seed" \
  --pid-file="$home/munge.pid" >munged.log 2>&1 &
daemons+=($!)
await munged test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N node >slurmd.log 2>&1 &
daemons+=($!)
await "the node" is_idle

sweep=("$rackcast" sweep --example small-firm --set years=2..4 --set 'workload.growth=0,0.2')
on_slurm=("${sweep[@]}" --executor slurm)
"${sweep[@]}" >local.csv

echo "A sweep on Slurm gives the bytes of a local one, in a folder with any name."
"${on_slurm[@]}" --work-dir "a b;\$(c)'" >slurm.csv
cmp local.csv slurm.csv || fail "the results differ"

echo "Tasks that die are tried again, and no others."
"${on_slurm[@]}" --work-dir retried --sbatch=--begin=now+4 >retried.csv 2>retried.log &
client=$!
await "the array" has_tasks
job=$(squeue --noheader --format=%F | head -n 1)
scancel "${job}_1" "${job}_4"
wait "$client" || fail "the sweep gave up"
grep -q "trying 2 tasks again" retried.log || fail "the two were not retried"
cmp local.csv retried.csv || fail "the results differ after a retry"

echo "A task that fails every time is reported, and the same command then goes on."
mkdir -p broken/sweep-part-2.log
! "${on_slurm[@]}" --work-dir broken --retries 1 >/dev/null 2>broken.log || fail "a missing part went unnoticed"
grep -q "1 task failed every time" broken.log || fail "no word of the failure"
rmdir broken/sweep-part-2.log
"${on_slurm[@]}" --work-dir broken | cmp local.csv - || fail "the results differ after resuming"

echo "Stopping the sweep cancels its jobs."
await "an empty queue" has_no_tasks
"${on_slurm[@]}" --work-dir stopped --sbatch=--hold >/dev/null 2>stopped.log &
client=$!
await "the array" has_tasks
kill "$client"
! wait "$client" || fail "a stopped sweep passed for done"
await "an empty queue" has_no_tasks

echo "Slurm's refusal is passed on."
! "${on_slurm[@]}" --work-dir refused --sbatch=--partition=none 2>refused.log || fail "no refusal"
grep -q "invalid partition" refused.log || fail "the reason is missing"
echo "All passed."
