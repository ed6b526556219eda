#!/usr/bin/env bash
# Runs sweeps on two real Slurm clusters of one node each. They live in a network of their own, with only loopback.
# Usage: slurm_test.sh RACKCAST
set -euo pipefail

# shellcheck source=tests/app/slurm_cluster.bash
source "$(dirname "$(readlink -f "$0")")/slurm_cluster.bash"

start_accounting </dev/null
for cluster in remote:7100 test:7200; do
  configure_cluster "${cluster%:*}" "${cluster#*:}" <<EOF
NodeName=node $on_this_host Port=$((${cluster#*:} + 1)) CPUs=2
PartitionName=all Nodes=node Default=YES
EOF
  start_cluster node
done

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

echo "A sweep on another cluster is submitted once, however that cluster is named."
submitted_once() {
  "$@" --work-dir "$(mktemp -d -p .)" --sbatch=--begin=now+2 --retries 0 | cmp local.csv - ||
    fail "the sweep lost its jobs with: $*"
}
for way in --clusters=remote -Mremote --clusters=remote,test; do
  submitted_once "${on_slurm[@]}" --sbatch="$way"
done
for variable in SBATCH_CLUSTERS=remote SLURM_CLUSTERS=test,remote SQUEUE_STATES=RUNNING; do
  submitted_once env "$variable" "${on_slurm[@]}"
done

echo "Stopping a sweep on another cluster cancels its jobs there."
await "an empty queue" has_no_tasks --clusters=remote
"${on_slurm[@]}" --work-dir stopped-elsewhere --sbatch=--clusters=remote --sbatch=--hold >/dev/null 2>stopped.log &
client=$!
await "the array" has_tasks --clusters=remote
kill "$client"
! wait "$client" || fail "a stopped sweep passed for done"
await "an empty queue" has_no_tasks --clusters=remote

echo "Slurm's refusal is passed on."
! "${on_slurm[@]}" --work-dir refused --sbatch=--partition=none 2>refused.log || fail "no refusal"
grep -q "invalid partition" refused.log || fail "the reason is missing"
echo "All passed."
