#!/usr/bin/env bash
# Fails for an include that points the wrong way. docs/architecture.md has the rules.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../.."

status=0
forbid() {
  if git grep -nE "^#include [<\"]($1)" -- "${@:2}"; then status=1; fi
}

forbid 'workloads/|simcore/|ui/|app/' hardware_db
forbid 'simcore/|ui/|app/' workloads
forbid 'ui/|app/' simcore
forbid 'app/|simcore/engine/' ui app/desktop
forbid 'hardware_db/|workloads/|simcore/|ui/|resources/' app/probe
forbid 'Q' hardware_db workloads simcore app/cli
forbid 'simgrid/|xbt/|simcore/engine/' hardware_db workloads simcore ':!simcore/engine'

forbid 'simcore/documents/' simcore/planning
forbid 'simcore/(documents|planning)/' simcore/estimating ':!*_report.?pp'
forbid 'simcore/(documents|planning|estimating)/' simcore/calibration ':!*_report.?pp'
forbid 'simcore/(documents|planning|estimating|calibration)/' simcore/performance simcore/scheduling simcore/economics

forbid 'unistd|fcntl|sys/|poll|spawn|sched|glob|dlfcn|csignal|signal' hardware_db workloads simcore ui app/cli app/desktop \
  ':!hardware_db/support/os_*.cpp'

((status == 0)) || echo "Those includes break the rules in docs/architecture.md." >&2
exit "$status"
