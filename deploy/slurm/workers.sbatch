#!/usr/bin/env bash
# Queued by `start` as an array, in the cluster's folder. The argument is the coordinator's job.
#SBATCH --job-name=crosscram-worker
#SBATCH --cpus-per-task=4
#SBATCH --mem=16G
#SBATCH --time=1-00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=logs/worker-%a.log
set -euo pipefail
# shellcheck source=deploy/slurm/renew.sh
source ./renew.sh
coordinator=$1

# A worker is needed while the coordinator runs or is queued, or while Slurm does not say.
is_needed() {
  local jobs
  jobs=$(squeue --me --noheader --format %i) || return 0
  grep -qx "$coordinator" <<<"$jobs"
}

# Not every site enforces its limits with cgroups, where the worker would find them itself.
export CROSSCRAM_THREADS=${CROSSCRAM_THREADS:-$SLURM_CPUS_PER_TASK}
if ((${SLURM_MEM_PER_NODE:-0} > 1024)); then
  export CROSSCRAM_MEMORY=${CROSSCRAM_MEMORY:-$((SLURM_MEM_PER_NODE * 3 / 4))MiB}
fi
run_while_needed "$CROSSCRAM_PROGRAM" worker --coordinator file:store/address --token-file worker.token
