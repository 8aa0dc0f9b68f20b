// Small, tight clusters in which every constraint of the scheduler meets the others.
import type { V1PodSpec } from "@kubernetes/client-node";
import fc from "fast-check";
import type { KubeObject } from "../cluster-api";
import { budget, daemonSet, deployment, pinnedDatabase, podTerms, spread } from "../workloads";
import type { NodeSketch, Scene } from "./scene";

export const HOSTNAME = "kubernetes.io/hostname";
export const ZONE = "topology.kubernetes.io/zone";

const oneIn = (chances: number): fc.Arbitrary<boolean> => fc.nat(chances - 1).map((drawn) => drawn === 0);

/** By name, what a constraint adds to the spec of `app`, given another workload and a node to refer to. */
const CONSTRAINTS: Record<string, (app: string, other: string, node: string) => Partial<V1PodSpec>> = {
  none: () => ({}),
  selector: () => ({ nodeSelector: { disk: "ssd" } }),
  hostname: (_app, _other, node) => ({ nodeSelector: { [HOSTNAME]: node } }),
  toleration: () => ({ tolerations: [{ key: "dedicated", operator: "Exists" }] }),
  apartByHost: (app) => ({ affinity: { podAntiAffinity: podTerms(app, HOSTNAME) } }),
  apartByZone: (app) => ({ affinity: { podAntiAffinity: podTerms(app, ZONE) } }),
  apartFromOther: (_, other) => ({ affinity: { podAntiAffinity: podTerms(other, HOSTNAME) } }),
  besideOther: (_, other) => ({ affinity: { podAffinity: podTerms(other, HOSTNAME) } }),
  spreadByHost: (app) => spread(app, HOSTNAME),
  spreadByZone: (app) => spread(app, ZONE),
  spreadHonoringTaints: (app) => spread(app, HOSTNAME, { nodeTaintsPolicy: "Honor" }),
  priority: () => ({ priorityClassName: "high" }),
  overhead: () => ({ runtimeClassName: "sandbox" }),
  sidecar: () => ({
    initContainers: [
      { name: "side", image: "example.com/side:1", restartPolicy: "Always", resources: { requests: { cpu: "250m" } } },
    ],
  }),
};

const node = fc.record({
  cpu: fc.constantFrom("2", "2", "3", "4"),
  zone: fc.constantFrom("east", "west"),
  ssd: fc.boolean(),
  tainted: oneIn(8),
});

const workload = fc.record({
  replicas: fc.integer({ min: 1, max: 5 }),
  cpu: fc.constantFrom("250m", "500m", "750m", "1"),
  constraints: fc.array(fc.constantFrom("none", "none", "none", ...Object.keys(CONSTRAINTS)), {
    minLength: 1,
    maxLength: 2,
  }),
  hostPort: oneIn(10),
  volume: fc.constantFrom(HOSTNAME, ZONE, ...Array<null>(10).fill(null)),
  budget: fc.constantFrom(null, { maxUnavailable: 1 }, { maxUnavailable: 1 }, { minAvailable: "50%" }),
});

const cluster = fc.record({
  upgrade: fc.constantFrom("in place", "in place", "replaced", "surging"),
  nodes: fc.array(node, { minLength: 2, maxLength: 4 }),
  workloads: fc.array(workload, { minLength: 1, maxLength: 3 }),
  daemon: oneIn(4),
});

export function randomScene(seed: number): Scene {
  const [drawn] = fc.sample(fc.noBias(cluster), { seed, numRuns: 1 });
  if (!drawn) throw new Error("Nothing was drawn.");
  const nodes = drawn.nodes.map(
    ({ cpu, zone, ssd, tainted }, index): NodeSketch => ({
      name: `n${index}`,
      allocatable: { cpu },
      labels: { [ZONE]: zone, disk: ssd || index === 0 ? "ssd" : "hdd" },
      taints: tainted && index > 0 ? [{ key: "dedicated", effect: "NoSchedule" }] : [],
    }),
  );
  const batches = (namespace: string): KubeObject[][] => [
    ...(drawn.daemon ? [[daemonSet("agent", { namespace, cpu: "250m" })]] : []),
    ...drawn.workloads.flatMap(({ replicas, cpu, constraints, hostPort, volume, budget: spec }, index) => {
      const app = `w${index}`;
      const parts = constraints.map((name) => CONSTRAINTS[name]?.(app, `w${Math.max(0, index - 1)}`, "n0"));
      const ports = hostPort ? [{ containerPort: 80, hostPort: 80 }] : [];
      const containers = [{ name: "main", image: "example.com/main:1", ports, resources: { requests: { cpu } } }];
      const options = { namespace, replicas, pod: Object.assign({ containers }, ...parts) };
      // A single replica under a budget is drain-blocked's case, which its own test covers.
      const count = volume ? Math.min(replicas, nodes.length) : replicas;
      const budgets = spec && count > 1 ? [budget(app, spec, namespace)] : [];
      if (!volume) return [[deployment(app, options), ...budgets]];
      const places = nodes.slice(0, count).map(({ name, labels }) => labels?.[volume] ?? name);
      return [...pinnedDatabase(app, volume, places, options), budgets];
    }),
  ];
  return { upgrade: drawn.upgrade, nodes, batches };
}
