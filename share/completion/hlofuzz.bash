# shellcheck shell=bash
_hlofuzz() {
  local line="${COMP_LINE:0:COMP_POINT}" program="$1"
  # It may be an alias, or start with ~.
  [[ "$(type -t "$program")" == file ]] || program=hlofuzz
  mapfile -t COMPREPLY < <("$program" --complete "$line" 2>/dev/null)
  # Bash replaces only what follows an equals sign.
  [[ "$COMP_WORDBREAKS" != *=* ]] || COMPREPLY=("${COMPREPLY[@]#*=}")
}
complete -o default -F _hlofuzz hlofuzz
