#!/usr/bin/env bash
# Queued by `start`, in the cluster's folder.
#SBATCH --job-name=crosscram-coordinator
#SBATCH --cpus-per-task=1
#SBATCH --mem=4G
#SBATCH --time=1-00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=logs/coordinator.log
set -euo pipefail
# shellcheck source=deploy/slurm/renew.sh
source ./renew.sh

# It ends once no question has been open at ten looks in a row, a minute apart, or at its limit.
idle_looks=0
is_needed() {
  local status
  status=$("$CROSSCRAM_PROGRAM" status --json --coordinator file:store/address --token-file client.token)
  if [[ $status == *'"open_questions":0'* ]]; then ((++idle_looks)); else idle_looks=0; fi
  ((idle_looks < ($# ? 1 : 10)))
}

# Any node and any free port will do, since the store's address file tells the workers.
run_while_needed "$CROSSCRAM_PROGRAM" coordinator --store store \
  --listen "${CROSSCRAM_LISTEN:-0.0.0.0:0}" \
  --client-token-file client.token --worker-token-file worker.token
