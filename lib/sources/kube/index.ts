import { EventEmitter } from "node:events";
import { inTurn } from "@/lib/runtime/limits";
import type { ClusterSource } from "@/lib/sources/source";
import { type Config, type ConfigSearch, findConfig } from "./config/find";
import { Login } from "./config/login";
import { Client } from "./http/client";
import { follow, type RetryEvents, retryPods } from "./live/follow";
import { TIMING, type Timing } from "./live/timing";
import { readInventory, readKinds } from "./read";

export interface KubeconfigOptions extends Partial<ConfigSearch> {
  /** The limit for one request, and for one run of a login plugin. */
  requestTimeoutMs: number;
  /** Lets tests follow a cluster at a faster pace. */
  timing?: Partial<Timing>;
}

export interface Kubeconfig extends Config {
  /** Connects to nothing, and runs no plugin, until the source is used. */
  source(context: string): ClusterSource;
}

/** Finds the configuration as kubectl does. Null when there is none at all; a broken one throws a Problem. */
export function openKubeconfig(options: KubeconfigOptions): Kubeconfig | null {
  const { requestTimeoutMs, env = process.env } = options;
  const config = findConfig({ ...options, env });
  if (!config) return null;
  // Someone who allows requests more time has a slow server, whose probes need more too.
  const probeTimeoutMs = Math.max(TIMING.probeTimeoutMs, requestTimeoutMs / 3);
  const timing = { ...TIMING, probeTimeoutMs, ...options.timing };
  return {
    ...config,
    source(name) {
      const login = new Login(() => config.resolve(name), { env, timeoutMs: requestTimeoutMs });
      const client = new Client(login, requestTimeoutMs);
      // Any number of viewers may wait for one attempt.
      const retry = new EventEmitter<RetryEvents>().setMaxListeners(0);
      return {
        name,
        kind: "live",
        read: (onProgress) => inTurn("inventory", () => readInventory(client, onProgress)),
        clockAhead: () => client.clockAhead(),
        follow: (onChange, signal) => follow({ client, timing, signal }, retry, onChange),
        retryFailedLists: () => retryPods(retry),
        readKinds: (names, onProgress, signal, known) =>
          inTurn("workloads", () => readKinds(client, names, onProgress, signal, known), signal),
      };
    },
  };
}
