#!/usr/bin/env bash
# Rackcast's CPU time over that of a bare EASY loop on a million jobs. Each is the least of three runs, taken in turn.
# Usage: speed.sh RACKCAST [--reference DIR] [--scaling] [--peer COMMAND]
#   --reference  holds tools/easy_floor.cpp and data/traces/reference/kth-sp2.easy.swf.gz (default: ../shared)
#   --scaling    also at ten times the jobs, and under overload
#   --peer       another simulator's command line for EASY on 100 processors, in which {} stands for the SWF log
set -euo pipefail

rackcast=$1
here=$(dirname "$(readlink -f "$0")")
reference=$here/../../../shared
scaling=
peer=
shift
while (($#)); do
  case $1 in
    --reference) reference=$2 && shift ;;
    --peer) peer=$2 && shift ;;
    --scaling) scaling=1 ;;
    *) echo "Unknown option $1. Use --reference DIR, --scaling or --peer COMMAND." >&2 && exit 2 ;;
  esac
  shift
done
if [[ ! -f $reference/tools/easy_floor.cpp ]]; then
  echo "$reference has no tools/easy_floor.cpp. Name the reference data with --reference DIR." >&2
  exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C RACKCAST_CATALOG=$work/no-catalog.json

# So many copies of KTH's year, a week apart, with its submit times multiplied by a factor.
tiled() {
  zcat "$reference/data/traces/reference/kth-sp2.easy.swf.gz" | awk -v copies="$1" -v factor="$2" '
    !/^;/ { submit[++jobs] = $2; $1 = $2 = ""; rest[jobs] = substr($0, 3) }
    END {
      for (copy = 0; copy < copies; ++copy)
        for (job = 1; job <= jobs; ++job)
          printf "%d %.0f %s\n", copy * jobs + job, factor * (submit[job] + copy * (submit[jobs] + 604800)), rest[job]
    }' >"$work/log.swf"
}

# A plan in which so many jobs over so many years load 2,048 GPUs by a share, under a policy.
planned() {
  awk -v jobs="$1" -v years="$2" -v offered="$3" 'BEGIN {
    srand(1)
    split("0.70 0.78 0.86 0.95 0.975 0.988 0.995 0.9985 1", up_to)
    gap = years * 365 * 86400 / jobs
    scale = offered * 2048 * gap / 3.726 / 2.93  # over the mean size, and the mean of the capped log-normal
    print "submit,runtime,time_limit,gpus"
    for (job = 0; job < jobs; ++job) {
      draw = rand()
      for (size = 0; draw > up_to[size + 1];) ++size
      span = exp(1.5 * sqrt(-2 * log(1 - rand())) * cos(6.2832 * rand()))
      runtime = 1 + int(scale * (span < 100 ? span : 100))
      printf "%d,%d,%d,%d\n", submit -= gap * log(1 - rand()), runtime, runtime * (1.5 + 2 * rand()), 2 ^ size
    }
  }' >"$work/jobs.csv"
  cat >"$work/plan.json" <<EOF
{"format": "rackcast-plan/1", "scheduler": {"policy": "$4"},
 "workload": {"trace": "jobs.csv", "class": "vision-training", "recorded_on": {"gpu": "H100-SXM"}},
 "candidates": [{"nodes": [{"gpu": "H100-SXM", "gpus_per_node": 8, "count": 256}], "oversubscription": 2,
                 "storage": [{"tier": "parallel-flash", "tb": 4000}]}]}
EOF
}

# Adds a line of CPU seconds and MiB to a file.
measure() {
  /usr/bin/time -f '%U %S %M' -o "$work/time" "${@:2}" >/dev/null 2>"$work/errors" || { cat "$work/errors" >&2 && exit 1; }
  awk '{ print $1 + $2, $3 / 1024 }' "$work/time" >>"$work/$1"
}

report() {
  rm -f "$work/floor-times" "$work/times"
  for _ in $(seq "${runs-3}"); do
    measure floor-times "$work/floor" "$work/million.swf" 100
    measure times "${@:2}"
  done
  paste <(sort -g "$work/times" | head -n 1) <(sort -g "$work/floor-times" | head -n 1) |
    awk -v name="$1" '{ printf "%-48s %6.2f s %6.1f x the floor %6.0f MiB\n", name, $1, $1 / $3, $2 }'
}

replay=("$rackcast" replay "$work/log.swf" --nodes 100 --cpus-per-node 1 --policy easy --json)
compare=("$rackcast" compare "$work/plan.json" --json)
busy=("$rackcast" replay "$work/sacct.txt" --slurm "$work/slurm" --json)
g++ -std=c++20 -O2 -o "$work/floor" "$reference/tools/easy_floor.cpp"
tiled 35 1 && cp "$work/log.swf" "$work/million.swf"
report "compare, the faculty example" "$rackcast" compare --example faculty --json
"$here/busy_cluster.py" "$work" 30000 16 1000 && report "replay, 30,000 jobs on a busy cluster" "${busy[@]}"
"$here/busy_cluster.py" "$work" 300000 64 10000 && report "replay, 300,000 jobs on a busy cluster" "${busy[@]}"
report "optimize, the faculty example" "$rackcast" optimize --example faculty --json
report "replay, 1M jobs, EASY" "${replay[@]}"
planned 1000000 1 0.7 easy && report "compare, 1M jobs on 2,048 GPUs, EASY" "${compare[@]}"
planned 100000 1 0.7 backfill && report "compare, 100,000 jobs, Slurm's backfill" "${compare[@]}"

if [[ $peer ]]; then
  tiled 1 1
  measure peer-times bash -c "${peer//\{\}/$work/log.swf}"
  for _ in 1 2 3; do measure own-times "${replay[@]}"; done
  paste "$work/peer-times" <(sort -g "$work/own-times" | head -n 1) |
    awk '{ printf "On KTH, the peer takes %.2f s and Rackcast %.2f s: %.0f times as fast\n", $1, $3, $1 / $3 }'
fi

if [[ $scaling ]]; then
  runs=1
  "$here/busy_cluster.py" "$work" 3000000 640 10000 && report "replay, 3M jobs on a busy cluster" "${busy[@]}"
  tiled 350 1 && report "replay, 10M jobs" "${replay[@]}"
  planned 10000000 10 0.7 easy && report "compare, 10M jobs over ten years, EASY" "${compare[@]}"
  planned 1000000 10 0.7 backfill && report "compare, 1M jobs over ten years, backfill" "${compare[@]}"
  tiled 4 0.5 && report "overloaded replay, 114,000 jobs" "${replay[@]}"
  tiled 40 0.5 && report "overloaded replay, 1.14M jobs" "${replay[@]}"
  planned 10000 0.1 1.4 backfill && report "overloaded compare, 10,000 jobs, backfill" "${compare[@]}"
  planned 100000 1 1.4 backfill && report "overloaded compare, 100,000 jobs, backfill" "${compare[@]}"
fi
