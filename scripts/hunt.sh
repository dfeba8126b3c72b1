#!/usr/bin/env bash
# Builds the tool and looks for bugs in XLA. Flags go to `hlofuzz hunt`. Without
# --time or --runs, it takes 30 minutes. Without --python, it installs jaxlib
# into build/venv.
set -euo pipefail
scripts="$(dirname "$0")"
build="$(realpath --canonicalize-missing --relative-base=. "$scripts/../build")"

"$scripts/build.sh"
[[ " $*" =~ \ --(time|runs) ]] || set -- --time=30m "$@"
if [[ ! " $*" =~ \ --python ]]; then
  (source "$scripts/common.sh" && need_python)
  set -- --python="$build/venv/bin/python" "$@"
fi
exec "$build/release/hlofuzz" hunt "$@"
