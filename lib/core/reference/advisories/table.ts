// docs/advisories.md says what belongs in this table, and docs/new-minor.md how to refresh it.
import type { Triple } from "@/lib/core/versions/version";
import type { Advisory, Component } from "./advisory";
import { CONTAINERD } from "./containerd";
import { CRI_O } from "./cri-o";
import { API_SERVER, KUBELET } from "./kubernetes";

export const ADVISORIES: readonly Advisory[] = [...KUBELET, ...API_SERVER, ...CONTAINERD, ...CRI_O];

/** The day of the newest advisory that was considered. */
export const ADVISORIES_AS_OF = "2026-10-13";

/** The newest branch of each component that had been released by `ADVISORIES_AS_OF`. */
export const NEWEST_REVIEWED: Readonly<Record<Component, Triple>> = {
  kubelet: [1, 37, 0],
  "kube-apiserver": [1, 37, 0],
  containerd: [2, 4, 0],
  "cri-o": [1, 36, 0],
};

/**
 * Ubuntu patches its containerd package without changing the version that it reports. These are the versions that
 * Ubuntu maintains.
 */
export const UBUNTU_CONTAINERD: readonly string[] = ["2.2.1"];
