/**
 * Saves all that the rules need, from a POSIX shell. kubectl prints the same empty list for "none" as for "forbidden",
 * so each read that succeeds leaves a marker, and the first and last lines show that nothing was cut off.
 * `process_start_time_seconds` is always there, which makes grep succeed exactly when /metrics could be read.
 */
export const COLLECT_COMMAND: string = `{
  echo "# skewboard: begin $(date -u +%Y-%m-%dT%H:%M:%SZ)"
  kubectl version -o json
  for kind in nodes pods poddisruptionbudgets daemonsets apiservices; do
    kubectl get $kind -A -o json && echo "# skewboard: all $kind"
  done
  kubectl get --raw /metrics |
    grep -E '^(apiserver_requested_deprecated_apis|process_start_time_seconds)' &&
    echo "# skewboard: all metrics"
  echo "# skewboard: end"
} > cluster.txt`;
