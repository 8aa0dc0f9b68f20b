// What people have set on the page for one cluster's upgrade. It is stored, so a new field needs a default.
import * as z from "zod";
import { API_SERVER } from "@/lib/core/diff/control-plane";
import { type Side, sideSchema, workloadCountSchema } from "@/lib/core/diff/side";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";

/** Version 0.2 stored only how many nodes each pool had of each kubelet. */
const countedBaseline = z.object({
  takenAt: z.string(),
  controlPlane: z.array(z.string()),
  pools: z.array(
    z.object({ name: z.string(), elastic: z.boolean(), kubelets: z.array(z.tuple([z.string(), z.number()])) }),
  ),
  nodesLack: z.string().nullable(),
  kubeProxy: z.array(z.string()),
  addons: z.array(z.object({ name: z.string(), version: z.string().nullable() })),
  workloads: z.array(workloadCountSchema).nullable(),
  podsLack: z.string().nullable(),
});

const NAMELESS_NODE = { name: "", createdAt: null, isControlPlane: false, virtual: false, showsPool: true };
const NO_IMAGE = { kernel: null, os: null, runtime: null, nodeImage: null };

function sideOfCounts(old: z.infer<typeof countedBaseline>): Side {
  const answered = old.controlPlane.map((version) => ({
    component: API_SERVER,
    version,
    minor: parseKubernetesVersion(version).minor ?? 0,
  }));
  const nodes = old.pools
    .flatMap(({ name: pool, elastic, kubelets }) =>
      kubelets.flatMap(([kubelet, count]) => Array.from({ length: count }, () => ({ pool, elastic, kubelet }))),
    )
    .map((node, index) => {
      const kubeProxy = old.kubeProxy[index % old.kubeProxy.length] ?? null;
      return { ...NAMELESS_NODE, ...NO_IMAGE, ...node, kubeProxy };
    });
  const addons = old.addons.map(({ name, version }) => ({ name, title: name, version: version ?? "unknown version" }));
  return {
    name: "",
    at: old.takenAt,
    uid: null,
    controlPlane: { assumed: false, answered, pods: [] },
    nodes,
    doubts: old.nodesLack ? [old.nodesLack] : [],
    addons: old.workloads && !old.podsLack ? { value: addons, at: old.takenAt } : null,
    workloads: old.workloads ? { items: old.workloads, lack: old.podsLack, countedLate: false } : undefined,
  };
}

const rolloutSchema = z.object({
  aim: z.object({ minor: z.number(), patch: z.number().nullable(), build: z.string().nullable() }).nullable(),
  roll: z.array(z.string()).readonly().default([]),
  baseline: z.union([sideSchema, countedBaseline.transform(sideOfCounts)]).nullable(),
  /** An issue is accepted for one target, so that it cannot hide in the next upgrade. */
  accepted: z.array(z.object({ subject: z.string(), target: z.string(), remaining: z.number().default(0) })),
});

export const savedRolloutSchema = rolloutSchema.extend({
  /** The rollouts whose baselines were replaced or cleared, newest first. */
  earlier: z.array(rolloutSchema.extend({ id: z.string() })).default([]),
});

export type Rollout = z.infer<typeof rolloutSchema>;
export type SavedRollout = z.infer<typeof savedRolloutSchema>;

export const NO_ROLLOUT: Rollout = { aim: null, roll: [], baseline: null, accepted: [] };
