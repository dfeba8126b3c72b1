#!/usr/bin/env bash
# Checks formatting, lints and types, in tests too.
source "$(dirname "$0")/common.sh"

need_test_packages clang-format-19 clang-tidy-19 shellcheck git libclang-rt-19-dev llvm-19
need_python
files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.cc' '*.h' '*.cuh' | xargs -0 clang-format-19 --dry-run --Werror
files '*.sh' '*.bash' '*.sbatch' .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
# Debian has no actionlint.
PATH="$PATH:$PWD/build/actionlint/bin"
if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$PWD/build/actionlint" --channel conda-forge actionlint
fi
if command -v actionlint >/dev/null; then
  actionlint
else
  echo "lint: the workflows are not checked, for lack of actionlint or micromamba" >&2
fi
python scripts/check_layers.py
ruff format --check --quiet
ruff check --quiet
mypy --no-error-summary
# clang-tidy reads the sanitizers' unity build, and needs its precompiled headers.
build_with_tests sanitize hlofuzz_tests
if ! run-clang-tidy-19 -p build/sanitize -config-file .clang-tidy -quiet -j "$(nproc)" \
  '(\.cc|unity_\w+\.cxx)$' >build/clang-tidy.log 2>&1; then
  cat build/clang-tidy.log
  exit 1
fi
echo "lint: clean"
