#!/usr/bin/env bash
# Fails for an include that points the wrong way, and for a crowded folder. docs/architecture.md has the rules.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."

status=0
# forbid PATTERN PATH...
forbid() {
  if git --no-pager grep -nE "^#include [<\"]($1)" -- "${@:2}"; then status=1; fi
}

# From the bottom up. Folders on one line may not include each other, and none may include a later line's.
layers=(
  'hardware_db/support/'
  'hardware_db/catalog/'
  'hardware_db/cluster/ hardware_db/calibration/'
  'workloads/'
  'simcore/performance/ simcore/scheduling/ simcore/economics/'
  'simcore/calibration/'
  'simcore/estimating/'
  'simcore/planning/plan/'
  'simcore/planning/results/'
  'simcore/planning/site/ simcore/planning/cache/'
  'simcore/planning/simulation/ simcore/planning/backtest/'
  'simcore/planning/comparison/'
  'simcore/planning/studies/'
  'simcore/procurement/'
  'simcore/reports/'
  'simcore/documents/'
  'simcore/compat/'
  'simcore/engine/ ui/'
  'app/'
  'tests/'
)
for index in "${!layers[@]}"; do
  for folder in ${layers[index]}; do
    out_of_reach=$(tr ' ' '\n' <<<"${layers[*]:index}" | { grep -vxF "$folder" || true; } | paste -sd '|')
    [[ -z $out_of_reach ]] || forbid "$out_of_reach" "$folder"
  done
done

forbid 'simcore/engine/' app/desktop
forbid 'hardware_db/|workloads/|simcore/|ui/|resources/' app/probe
forbid 'Q' hardware_db workloads simcore app/cli
forbid 'simgrid/|xbt/' hardware_db workloads simcore ui app ':!simcore/engine'
forbid 'unistd|fcntl|sys/|poll|spawn|sched|glob|dlfcn|csignal|signal' hardware_db workloads simcore ui app/cli app/desktop \
  ':!hardware_db/support/os_*.cpp'
forbid '.*\.cpp[">]' '*.cpp' '*.hpp'

# Forwarding headers are for other people's code. Here they would hide a dependency from the rules above.
moved=$(grep -o '^[a-z][^ ]*' simcore/compat/moved_headers.txt)
forbid "$(paste -sd '|' <<<"$moved")" '*.cpp' '*.hpp' ':!tests/compat'
for header in $moved; do
  if [[ -e $header ]]; then
    echo "$header exists, and so hides its forwarding header."
    status=1
  fi
done

crowded=$(git ls-files '*.cpp' '*.hpp' | xargs dirname | sort | uniq -c | awk '$1 > 32 { print $2 " has " $1 " files." }')
if [[ -n $crowded ]]; then
  echo "$crowded"
  status=1
fi

((status == 0)) || echo "That breaks the rules in docs/architecture.md." >&2
exit "$status"
