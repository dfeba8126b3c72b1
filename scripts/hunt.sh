#!/usr/bin/env bash
# Builds the tool and looks for bugs in XLA. Flags go to `hlofuzz hunt`. Without
# --time or --runs, it takes 30 minutes. Without --python, it installs the
# newest jaxlib that it can into build/jaxlib.
set -euo pipefail
scripts="$(dirname "$0")"
build="$(realpath --canonicalize-missing --relative-base=. "$scripts/../build")"

"$scripts/build.sh"
[[ " $*" =~ \ --(time|runs) ]] || set -- --time=30m "$@"
if [[ ! " $*" =~ \ --python ]]; then
  "$scripts/install-jaxlib.sh"
  set -- --python="$build/jaxlib/bin/python" "$@"
fi
exec "$build/release/hlofuzz" hunt "$@"
