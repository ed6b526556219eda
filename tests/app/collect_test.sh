#!/usr/bin/env bash
# Runs the script of `rackcast collect` as an ordinary user of a real Slurm with accounting, and replays its archives.
# Usage: collect_test.sh RACKCAST
set -euo pipefail

# shellcheck source=tests/app/slurm_cluster.bash
source "$(dirname "$(readlink -f "$0")")/slurm_cluster.bash"

# The users exist only in this mount namespace.
cp /etc/passwd passwd
printf '%s\n' alice:x:61001:61001::/:/bin/sh bertrand:x:61002:61002::/:/bin/sh >>passwd
mount --bind passwd /etc/passwd
as() { setpriv --reuid="$1" --regid="$(id -g "$1")" --clear-groups "${@:2}"; }
submit() { as "$1" sbatch --parsable --output=/dev/null --chdir=/ --time=1 --comment=confidential "${@:2}"; }
is_running() { [[ $(squeue --noheader --jobs="$1" --format=%T) == RUNNING ]]; }
is_accounted() { [[ -z $(sacct --allusers --noheader --state=PENDING,RUNNING) ]]; }
export TZ=Asia/Kathmandu

start_accounting </dev/null
mkdir -p hyperion/conf.d
touch hyperion/nvidia{0,1}
echo "NodeName=zeus[1-2] Name=gpu Type=a100 File=$home/hyperion/nvidia[0-1]" >hyperion/gres.conf
cat >hyperion/conf.d/nodes.conf <<EOF
NodeName=zeus1 $on_this_host Port=7101 CPUs=4 RealMemory=8000 Gres=gpu:a100:2 Features=ib,genomics  # bought by bertrand
NodeName=zeus2 $on_this_host Port=7102 CPUs=4 RealMemory=8000 \\
  Gres=gpu:a100:2
EOF
configure_cluster hyperion 7100 <<EOF
Include $home/hyperion/conf.d/nodes.conf
GresTypes=gpu
AccountingStorageTRES=gres/gpu
AccountingStorageEnforce=associations,limits,qos
PreemptType=preempt/qos
PreemptMode=REQUEUE
PriorityType=priority/multifactor
PriorityWeightQOS=1000
PriorityWeightFairshare=100
PartitionName=commons Nodes=zeus[1-2] Default=YES AllowAccounts=genomics,optics TRESBillingWeights="CPU=1,GRES/gpu=8"
PartitionName=reserve Nodes=zeus2 QOS=urgent Hidden=YES
EOF
for change in 'add qos scavenger' 'add qos urgent Priority=10 Preempt=scavenger MaxJobsPU=3' 'add account faculty' \
  'add account genomics,optics Parent=faculty' 'add user alice Account=genomics' 'add user bertrand Account=optics' \
  'modify account faculty set QOS+=scavenger,urgent'; do
  read -ra words <<<"$change"
  quietly sacctmgr --immediate "${words[@]}" || fail "sacctmgr refused: $change"
done
start_cluster zeus1 zeus2
quietly sacctmgr --immediate modify account genomics set GrpTRES=gres/gpu=3

echo "Running a preemption, a dependency, a throttled array, a drain and a reservation."
filler=$(submit bertrand --qos=scavenger --nodes=2 --gres=gpu:2 --job-name='moonshot|x' --wrap='exec sleep 8')
await "the preemptible job" is_running "$filler"
sleep 2
first=$(submit alice --qos=urgent --gres=gpu:2 --job-name=moonshot --wrap=$'echo moonshot | cat\nexec sleep 3')
submit alice -d "afterok:$first" --gres=gpu:1 --wrap='exec sleep 2' >/dev/null
array=$(submit bertrand --array=1-3%1 --gres=gpu:1 --wrap='exec sleep 2')
as alice scancel "$(submit alice --begin=now+600 --wrap=true)"
await "the jobs" has_no_tasks
scontrol update NodeName=zeus2 State=DRAIN Reason='bertrand spilt | coffee'
quietly scontrol create reservation ReservationName=workshop Users=alice Nodes=zeus1 StartTime=now Duration=5 \
  Flags=MAINT
sleep 2 # sacct names a reservation only for jobs that started in a later second than it did
submit alice --reservation=workshop --gres=gpu:1 --wrap='exec sleep 2' >/dev/null
await "the jobs" has_no_tasks
await "the accounting records" is_accounted
sleep 2

"$rackcast" collect --out collect.sh
install -d -o alice out
collect() { as alice bash collect.sh --start '40 days ago' "$@"; }
expect() { grep -qE -- "$2" "out/$1" || fail "$1 lacks $2 in: $(cat "out/$1")"; }

echo "An ordinary user collects every member without a warning."
collect --out out/plain.tar.gz 2>plain.log || fail "the script failed"
collect --out out/shared.tar.gz --anonymise 2>shared.log || fail "the script failed with --anonymise"
! grep -iE 'warning|error' plain.log shared.log || fail "there were warnings"
for name in plain shared; do tar -C out -xzf "out/$name.tar.gz"; done
expect plain/collection.txt '^time_zone=Asia/Kathmandu$'
expect plain/slurm.conf '^NodeName=zeus2 .* Gres=gpu:a100:2$'
expect plain/gres.conf 'Type=a100'
expect plain/scontrol-show-partition.txt '^PartitionName=reserve'
expect plain/sacct.txt "^$filler\|bertrand\|.*\|(PREEMPTED|REQUEUED)\|"
expect plain/sacct.txt '\|workshop\|'
expect plain/sacctmgr-assoc.txt '^hyperion\|genomics\|\|\|faculty\|.*gres/gpu=3'
expect plain/sacctmgr-qos.txt '^urgent\|10\|\|scavenger\|'
expect plain/sacctmgr-events.txt '^hyperion\|zeus2\|.*\|DRAIN[^|]*\|bertrand spilt +coffee\|root'
expect plain/sacctmgr-reservations.txt '^hyperion\|workshop\|.*MAINT.*\|zeus1$'
expect shared/sacct.txt "\|sbatch --dependency=afterok:$first$"
expect shared/sacct.txt "^${array}_2\|.*\|sbatch --array=1-3%1$"
expect shared/slurm.conf '^AuthInfo=cred_expire=5$'

echo "No name, path or address is left in the anonymised archive."
names='alice|bertrand|genomics|optics|faculty|commons|reserve\b|scavenger|urgent|normal|workshop|hyperion|zeus|moonshot'
names+="|confidential|coffee|\b6100[12]\b|127\.0\.0|munge|$home|\b$(hostname -s)\b"
! gzip -dc out/shared.tar.gz | grep -aiE "$names" || fail "the lines above are not anonymous"

echo "Both archives and their folders give the same waits and the same estate."
waits() { "$rackcast" replay "out/$1" --backtest --json --jobs-out "$2.csv" >"$2.json" 2>replay.log; }
figures() { grep -E '"[a-z0-9_]*(mean|p50|p95|jobs|preempt)[a-z0-9_]*": [0-9]' "$1.json" | sort; }
waits plain.tar.gz reference || fail "the plain archive was refused"
[[ $(wc -l <reference.csv) -ge 8 && -n $(figures reference) ]] || fail "jobs are missing from the replay"
for site in shared.tar.gz plain shared; do
  waits "$site" other || fail "$site was refused"
  cmp reference.csv other.csv || fail "$site gives another schedule"
  diff <(figures reference) <(figures other) || fail "$site gives other waits"
  [[ $("$rackcast" estate "out/$site" --json) == *'"count": '[12]* ]] || fail "$site gives no estate"
done

echo "scontrol's output gives the same waits where slurm.conf is missing."
for name in plain shared; do
  rm "out/$name/slurm.conf"
  waits "$name" "$name" || fail "$name was refused without slurm.conf"
done
cmp plain.csv shared.csv || fail "the schedules differ"

echo "What PrivateData hides is reported, and the rest is still collected."
echo PrivateData=jobs,events,reservations,users >>slurmdbd.conf
kill -HUP "$(<slurmdbd.pid)"
hides_events() { ! quietly as alice sacctmgr show event; }
await "the new slurmdbd.conf" hides_events
collect --out out/private.tar.gz 2>private.log || fail "the script gave up"
"$rackcast" replay out/private.tar.gz >/dev/null 2>warnings.log || fail "the partial archive was refused"
for warning in 'Only the jobs of' 'events.txt is missing' 'reservations.txt is missing' associations; do
  tr -s ' \n' ' ' <warnings.log | grep -q "$warning" || fail "Rackcast does not warn: $warning"
done

echo "A coordinator, who sees the jobs of only some accounts, is warned too."
quietly sacctmgr --immediate add coordinator Account=optics Names=alice
collect --out out/coordinator.tar.gz 2>coordinator.log || fail "the script gave up"
grep -q "jobs of other accounts may be missing" coordinator.log || fail "there is no warning"
echo "All passed."
