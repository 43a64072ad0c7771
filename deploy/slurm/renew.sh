# shellcheck shell=bash
# Runs a command for as long as `is_needed` succeeds. Shortly before the wall-time limit Slurm sends
# USR1; the command is then stopped gently, and the job goes back into the queue if
# `is_needed --at-once` succeeds.

run_while_needed() {
  local ending='' process
  trap 'ending=renew' USR1
  trap 'ending=stop' TERM
  "$@" &
  process=$!
  while [[ -z $ending ]] && kill -0 "$process" 2>/dev/null; do
    # Only a `wait` is cut short by a signal.
    sleep "${CROSSCRAM_POLL_SECONDS:-60}" &
    wait $! || true
    [[ -n $ending ]] || is_needed || ending=stop
  done
  if [[ $ending == renew ]] && ! is_needed --at-once; then ending=stop; fi
  kill -TERM "$process" 2>/dev/null || true
  local status=0
  wait "$process" || status=$?
  if [[ $ending == renew ]]; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
  fi
  return "$status"
}
