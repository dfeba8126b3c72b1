#!/usr/bin/env bash
# scripts/conformance.sh DIR
#
# Checks the tool against sets of real modules, which are not in this
# repository. DIR holds cases/ and tools/conformance.py.
suite="$(realpath "${1:?usage: scripts/conformance.sh DIR}")"
source "$(dirname "$0")/jaxlib.sh"

scripts/build.sh
need_python
need_newest_venv
hlofuzz=build/release/hlofuzz
cases="$suite/cases"
conformance() { python -B "$suite/tools/conformance.py" "$1" "$hlofuzz" "${@:2}"; }

runnable=("$cases"/{stablehlo,jax,xla-bugs,xla-latitude,haystacks})
conformance run "${runnable[@]}"
conformance run "${runnable[@]}" -- --passes=standard
conformance run "$cases/jax" --core -- --passes=call-inliner,fusion
conformance run "$cases/jax" -- --target=cuda-host --passes=standard
for pass in $("$hlofuzz" opt --list-passes | awk '$2 == "bits" { print $1 }'); do
  conformance run "$cases/jax" -- --passes="$pass"
done
conformance print "$cases"/{syntax,models,jax}
conformance verify "$cases"/{models,jax}
conformance judge "$cases"/{xla-bugs,xla-latitude,haystacks,jax}
# shmap_nested_map is left out. Its record says that only 0.4.34 fails, but the
# later releases abort on it too, when JAX itself compiles it.
reports=("$cases/reports" --only 'spmd_|int4|dynamic|donate|linalg' --max-skipped 0)
for path in "$PATH" "$PWD/build/venv-newest/bin:$PATH"; do
  PATH="$path" conformance judge "${reports[@]}"
  PATH="$path" conformance judge "${reports[@]}" --mlir
done
conformance catch "$cases/deep"
conformance against "$cases"/{jax,sharded}
conformance run "$cases/sharded" --only before
conformance run "$cases/reports"
newest() { PATH="$PWD/build/venv-newest/bin:$PATH" conformance "$@"; }
newest judge "$cases/deep" --max-skipped 0
newest judge "$cases/sharded" --only before --max-skipped 0
need_gpu_venv
# on_gpu VENV ARGUMENT...
on_gpu() { PATH="$PWD/build/venv-$1/bin:$PATH" conformance "${@:2}" -- --gpu=h100; }
# The records of these bugs name only the previous CUDA plugin, so the checker
# would expect any later one to pass. corpus/xla_gpu has them on the newest.
need_recent_venv gpu-previous
on_gpu gpu-previous judge "$cases/gpu-bugs" --max-skipped 0
on_gpu gpu judge "$cases/jax" --only before --max-skipped 10
conformance run "$cases/jax" -- --target=cuda-ptx
conformance reduce "$cases/haystacks"
HLOFUZZ_CASES="$cases" pytest --quiet tests/real_modules
