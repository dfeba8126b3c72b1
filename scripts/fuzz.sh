#!/usr/bin/env bash
# Builds the tool and runs a campaign. Flags go to `hlofuzz fuzz`. Without
# --time or --runs, it takes ten seconds. For an XLA target without --python, it
# installs the newest jaxlib that it can into build/jaxlib.
set -euo pipefail
scripts="$(dirname "$0")"
build="$(realpath --canonicalize-missing --relative-base=. "$scripts/../build")"

"$scripts/build.sh"
[[ " $*" =~ \ --(time|runs) ]] || set -- --time=10s "$@"
if [[ " $*" =~ \ --target[=\ ]xla && ! " $*" =~ \ --python ]]; then
  "$scripts/install-jaxlib.sh"
  set -- --python="$build/jaxlib/bin/python" "$@"
fi
exec "$build/release/hlofuzz" fuzz "$@"
