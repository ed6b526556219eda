# shellcheck shell=bash
# Starts a real Slurm with accounting for the test script that sources this file, and stops it when that script ends.
# The script is run again as root, in a network of its own that has only loopback. Its first argument is RACKCAST.

if [[ -z ${IN_OWN_NETWORK-} ]]; then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  exec "${as_root[@]}" unshare --net --mount env IN_OWN_NETWORK=1 "$0" "$@"
fi

# shellcheck disable=SC2034  # The script that sources this file uses them. Each NodeName line needs $on_this_host.
rackcast=$(readlink -f "$1") on_this_host="NodeHostname=$(hostname -s) NodeAddr=127.0.0.1"
home=$(mktemp -d)
daemons=()

# The daemons stop in reverse order, because each needs those that started before it.
finish() {
  local index
  for ((index = ${#daemons[@]} - 1; index >= 0; --index)); do
    kill "${daemons[index]}" || true
    wait "${daemons[index]}" || true
  done
  rm -rf "$home"
}
trap finish EXIT

fail() {
  echo "FAILED: $*" >&2
  tail -n 5 "$home"/*.log >&2
  exit 1
}

# await DESCRIPTION COMMAND...
await() {
  for _ in $(seq 300); do
    "${@:2}" && return
    sleep 0.2
  done
  fail "waited in vain for $1"
}

# start_daemon LOG COMMAND...
start_daemon() {
  "${@:2}" >>"$home/$1.log" 2>&1 &
  daemons+=($!)
}

quietly() { "$@" >/dev/null 2>&1; }
has_tasks() { [[ -n $(squeue --noheader --format=%i "$@" | sed '/^CLUSTER/d') ]]; }
has_no_tasks() { ! has_tasks "$@"; }
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null | sort -u) == idle ]]; }

# Starts munged, MariaDB and slurmdbd. Standard input has further lines for slurmdbd.conf.
start_accounting() {
  mungekey --create --keyfile="$home/munge.key"
  start_daemon munged munged --foreground --force --key-file="$home/munge.key" --socket="$home/munge.socket" \
    --seed-file="$home/munge.seed" --pid-file="$home/munge.pid"
  await munged test -S "$home/munge.socket"

  local database=(--no-defaults --user=root --datadir="$home/database" --tmpdir="$home" --innodb-log-file-size=8M)
  mariadb-install-db "${database[@]}" --skip-test-db --auth-root-authentication-method=normal \
    >"$home/mariadb.log" 2>&1 || fail "the database could not be created"
  start_daemon mariadb mariadbd "${database[@]}" --socket="$home/mariadb.socket" --bind-address=127.0.0.1
  await MariaDB quietly mariadb-admin --no-defaults --socket="$home/mariadb.socket" ping

  cat - >"$home/slurmdbd.conf" <(
    printf '%s\n' DbdHost=localhost DbdAddr=127.0.0.1 SlurmUser=root "AuthInfo=socket=$home/munge.socket" \
      "PidFile=$home/slurmdbd.pid" StorageType=accounting_storage/mysql StorageHost=127.0.0.1 StorageUser=root
  )
  chmod 600 "$home/slurmdbd.conf"
  start_daemon slurmdbd env SLURM_CONF="$home/slurm.conf" slurmdbd -D
}

# configure_cluster NAME PORT
# Writes NAME/slurm.conf, and makes it the local cluster. Standard input has its nodes, partitions and rules.
configure_cluster() {
  local folder=$home/$1
  mkdir -p "$folder/state"
  export SLURM_CONF=$folder/slurm.conf
  cat /dev/fd/3 - >"$SLURM_CONF" 3<<EOF
ClusterName=$1
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$2
SlurmUser=root
AuthInfo=socket=$home/munge.socket,cred_expire=5
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass=$home/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool-%n
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd-%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
EOF
  await slurmdbd quietly sacctmgr show cluster
  quietly sacctmgr --immediate add cluster "$1"
}

# start_cluster NODE...
start_cluster() {
  local node
  start_daemon slurmctld slurmctld -D
  for node in "$@"; do start_daemon slurmd slurmd -D -N "$node"; done
  await "the nodes" is_idle
}

cd "$home" || exit
chmod 755 .
ip link set lo up
# The resolver passes over 127.0.0.1 on a machine that has no other IPv4 address.
ip address add 127.0.0.2/8 dev lo
export RACKCAST_CATALOG=$home/no-catalog.json
