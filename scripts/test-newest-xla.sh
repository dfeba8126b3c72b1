#!/usr/bin/env bash
# Runs the tests that use XLA on the jaxlib of tests/requirements-newest.txt.
# Flags go to pytest.
source "$(dirname "$0")/jaxlib.sh"

need_test_packages graphviz dpkg-dev file
need_newest_venv
say_if_outdated build/venv-newest "docs/testing.md says how to move on to it."
build_with_tests release
build/venv-newest/bin/pytest --quiet --numprocesses=2 --dist=loadfile -m xla "$@"
