#!/usr/bin/env bash
# One shard of a campaign, as a task of a Slurm job array:
#
#   sbatch --array=0-15 campaign.sbatch 16 shards hlofuzz fuzz --seed=1 --runs=10000000
#
# A task that is requeued or submitted again resumes. The count of shards is an
# argument so that some tasks can be submitted again without the others.
#SBATCH --job-name=hlofuzz
#SBATCH --cpus-per-task=2
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:TERM@60
set -euo pipefail

if (($# < 4)) || [[ -z "${SLURM_ARRAY_TASK_ID:-}" ]]; then
  echo "usage: sbatch --array=0-N campaign.sbatch SHARDS DIR hlofuzz fuzz|hunt --seed=N [FLAG]..." >&2
  exit 2
fi
task="$SLURM_ARRAY_TASK_ID"
exec "${@:3}" --shard="$task/$1" --out="$2/$task" --jobs="${SLURM_CPUS_PER_TASK:-1}"
