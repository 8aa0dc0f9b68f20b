/**
 * The versions by which a rollout's progress can be measured. kube-proxy is absent, since it rolls with its DaemonSet.
 */
export const ROLLED_KEYS = ["kubelet", "kernel", "os", "runtime"] as const;
export type RolledKey = (typeof ROLLED_KEYS)[number];

export const PHASES = ["done", "draining", "notReady", "waiting", "tooNew"] as const;
export type Phase = (typeof PHASES)[number];

export const PHASE_TITLES: Record<Phase | "missing", string> = {
  done: "Done",
  draining: "Draining",
  notReady: "Not ready",
  waiting: "Waiting",
  tooNew: "Too new",
  missing: "Missing",
};

/** Longer than a drain and a reboot should take. */
export const STUCK_AFTER_MINUTES = 30;
/** How many changes of nodes the feed holds. */
export const MOST_CHANGES = 200;
