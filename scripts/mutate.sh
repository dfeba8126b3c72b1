#!/usr/bin/env bash
# scripts/mutate.sh [--count=150] [--preconditions=50] [--seed=0] [--seconds=20]
#
# Plants small faults in the passes, and lists those that a campaign misses. It
# takes about half an hour on two cores, so CI leaves it out.
source "$(dirname "$0")/common.sh"

scripts/build.sh
python3 tests/mutation/mutate.py "$@"
