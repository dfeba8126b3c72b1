#!/usr/bin/env bash
# Installs into build/jaxlib the newest jax and jaxlib that a Python at hand
# allows, or upgrades them. It says so if there is a newer one yet.
source "$(dirname "$0")/jaxlib.sh"

python="$(best_python)"
if [[ "$(build/jaxlib/bin/python --version 2>/dev/null)" != "$("$python" --version)" ]]; then
  "$python" -m venv --clear build/jaxlib
fi
echo "Installing with pip into build/jaxlib: jax jaxlib" >&2
build/jaxlib/bin/pip install --quiet --disable-pip-version-check --retries 1 --upgrade jax jaxlib

advice="$how_to_get_python"
! is_new_enough "$python" || advice="Put a newer Python first on the PATH, as python3."
say_if_outdated build/jaxlib "XLA's maintainers want bugs in the newest. $advice"
