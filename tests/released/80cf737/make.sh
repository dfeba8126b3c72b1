#!/usr/bin/env bash
# Made the findings, shards, known.txt and answers beside it. It was run with hlofuzz_planted of
# 80cf737 on the PATH, and a python3 with jaxlib 0.10.2. Do not run it with a later hlofuzz.
set -euo pipefail
cd "$(dirname "$0")"

# Runs the tool, which must have a finding.
finds() { hlofuzz_planted "$@" || (($? == 1)); }

for pass in wrong-result uses error; do
  finds check modules/subtract.hlo --reduce --passes="planted-$pass"
done
for pass in crash endless-loop; do
  finds check modules/loop.hlo --reduce --passes="planted-$pass"
done
for script in aborts raises; do
  finds check modules/subtract.hlo --reduce --target=rewriter --rewriter="sh $script.sh"
done
for name in folded_leading_zeros bitcast_convert_chain reverse_of_map remainder_by_constant_zero; do
  finds check "../../../corpus/xla/$name.hlo" --reduce --target=xla --out=xla-findings
done
for shard in 0 1; do
  finds fuzz --seed=1 --runs=150 --size=8 --jobs=1 --shard="$shard/2" --out="shards/$shard" \
    --passes=cse,planted-wrong-result,planted-crash
done

mkdir -p answers
finds replay findings --json >answers/replay.json
finds replay xla-findings --json >answers/replay-xla.json
finds merge shards --out=merged --json >answers/merge.json
rm -r merged shards/*/.lock
sed -n 's/^ *"cause": "\(.*\)",$/\1/p' answers/*.json | sort --unique >known.txt
