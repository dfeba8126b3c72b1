#!/usr/bin/env bash
# Builds and runs only the RapidCheck properties. Flags go to GoogleTest.
source "$(dirname "$0")/common.sh"

# shellcheck disable=SC2119
need_test_packages
build_with_tests release hlofuzz_tests
build/release/hlofuzz_tests --gtest_brief=1 --gtest_filter='*Properties*' "$@"
