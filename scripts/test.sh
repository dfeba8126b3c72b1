#!/usr/bin/env bash
# Builds and runs the tests: C++ first, then those of the command line. Flags go
# to pytest.
source "$(dirname "$0")/common.sh"

need_test_packages graphviz chromium libclang-rt-19-dev dpkg-dev file
need_python
build_with_tests release
build/release/hlofuzz_tests --gtest_brief=1 &
pytest --quiet --numprocesses=2 --dist=loadfile "$@"
wait $!
