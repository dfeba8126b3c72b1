#!/usr/bin/env bash
# Prints the share of the lines of passes/ that a campaign runs: a minute on
# interp, and a quarter of one on cuda-host for lowering.
source "$(dirname "$0")/common.sh"

need_build_packages libclang-rt-19-dev llvm-19
cmake --preset coverage >/dev/null
cmake --build --preset coverage --target hlofuzz >&2
cd build/coverage
rm -f ./*.profraw
# With %c, counts go straight to the file: a worker is killed when it is done.
export LLVM_PROFILE_FILE="$PWD/%c%m.profraw"
./hlofuzz fuzz --restart --seed=1 --time=60s | tail -n 1
./hlofuzz fuzz --restart --seed=1 --time=15s --target=cuda-host | tail -n 1
llvm-profdata-19 merge -o campaign.profdata ./*.profraw
llvm-cov-19 report hlofuzz -instr-profile=campaign.profdata \
  --show-region-summary=false --show-branch-summary=false ../../passes
