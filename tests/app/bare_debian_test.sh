#!/usr/bin/env bash
# Does what the README says on a bare Debian, as an ordinary user with sudo and with no CUDA. Then installs the package
# that this made on a second bare one. It tests the last commit.
# Usage: bare_debian_test.sh [12|13 [PACKAGE.deb]]    both releases by default; with a package, only the second half
set -euo pipefail

# A lone package is for the release that this machine runs.
if [[ ${1-} == *.deb ]]; then set -- "$(cut -d . -f 1 /etc/debian_version)" "$1"; fi
case ${1-} in
  '')
    "$0" 12
    exec "$0" 13
    ;;
  12) suite=bookworm ;;
  13) suite=trixie ;;
  *)
    echo "Name a Debian release, 12 or 13, and then perhaps a package." >&2
    exit 2
    ;;
esac
release=$1

checkout=$(readlink -f "$(dirname "$(readlink -f "$0")")/../..")
if [[ -z ${IN_OWN_MOUNTS-} ]]; then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  work=$(mktemp -d)
  # The mounts end with that process, so nothing of this machine's is inside the folder when it is removed.
  trap '"${as_root[@]}" rm -rf --one-file-system "$work"' EXIT
  git clone --quiet "$checkout" "$work/clone"
  "${as_root[@]}" unshare --mount env IN_OWN_MOUNTS="$work" "$0" "$@"
  exit
fi
work=$IN_OWN_MOUNTS

# A copy of the bare system, with the user "planner".
fresh_system() {
  system=$work/$1
  cp -a "$work/bare" "$system"
  mount --bind "$system" "$system"
  mount -t proc proc "$system/proc"
  mount --rbind /dev "$system/dev"
  cp /etc/hosts /etc/resolv.conf "$system/etc/"
  chroot "$system" useradd --create-home planner
  echo 'planner ALL=(ALL) NOPASSWD: ALL' >"$system/etc/sudoers.d/planner"
}

as_planner() {
  echo "== $1"
  chroot --userspec=planner:planner "$system" env -i HOME=/home/planner USER=planner LANG=C.UTF-8 PATH=/usr/bin:/bin \
    bash -ec "cd; $1"
}

main_job() {
  as_planner "mkdir work; cd work
    $1 generate --gpu-hours-per-month 3000 --group lab:vision-training:1:8:4 --out jobs.csv
    $1 start jobs.csv --gpu A100-SXM-80 --class vision-training --country NL --time-zone Europe/Amsterdam --out plan.json
    $1 compare plan.json | grep -A 3 Recommendation
    for ending in pdf docx xlsx html; do $1 export plan.json --out report.\$ending; test -s report.\$ending; done"
}

debootstrap --variant=minbase --include=sudo "$suite" "$work/bare" | tail -n 1

package=${2-}
if [[ -z $package ]]; then
  fresh_system source
  mv "$work/clone" "$system/home/planner/rackcast"
  chroot "$system" chown -R planner: /home/planner
  as_planner "cd rackcast; ./run >../example.txt; grep -A 3 Recommendation ../example.txt"
  as_planner "test ! -e /usr/include/*/qt6  # the comparison must not have waited for Qt"
  as_planner "cd rackcast; ./run test"
  main_job /home/planner/rackcast/run
  as_planner "cd rackcast; ./run package"
  package=$(echo "$system"/home/planner/rackcast/build/rackcast_*.deb)
fi

fresh_system package
cp "$package" "$system/tmp/rackcast.deb"
as_planner "sudo apt-get update -qq
  sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /tmp/rackcast.deb >/dev/null"
main_job rackcast
as_planner "rackcast-probe --version
  QT_QPA_PLATFORM=offscreen timeout 5 rackcast-desktop work/plan.json 2>&1 | grep 'rackcast-desktop: stopped'
  if ldd /usr/lib/*/qt6/plugins/platforms/libqxcb.so | grep 'not found'; then exit 1; fi"
as_planner "sudo apt-get purge -y -qq rackcast >/dev/null; test ! -e /usr/share/rackcast"
echo "All of it works on a bare Debian $release."
