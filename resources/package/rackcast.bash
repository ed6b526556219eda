# shellcheck shell=bash
# Where rackcast offers no word, bash offers files.
_rackcast() {
  mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _rackcast rackcast
