// Parts of the scenes in which the workload "web" meets one constraint.
import type { KubeObject } from "../cluster-api";
import { budget, deployment, pinnedDatabase } from "../workloads";
import { HOSTNAME, ZONE } from "./random-scenes";
import type { Scene } from "./scene";

export const named = (names: string, more = {}) => [...names].map((name) => ({ name, ...more }));
export const container = (name: string, requests: object, more = {}) => ({
  name,
  image: "example.com/main:1",
  resources: { requests },
  ...more,
});
export const guard = (namespace: string) => budget("web", { maxUnavailable: 1 }, namespace);

/** Replicas of web, of which one may be down. */
export const web =
  (replicas: number, pod = {}, cpu = "100m") =>
  (namespace: string) => [[deployment("web", { namespace, replicas, cpu, pod }), guard(namespace)]];
/** Two nodes that four replicas fill. */
export const filledBy = (pod: object, allocatable = {}): Scene => ({
  nodes: named("ab", { allocatable }),
  batches: web(4, pod),
});
/** Two replicas on a, and `other` on b. */
export const beside = (other: object, pod = {}): Scene => ({
  nodes: named("ab"),
  batches: (namespace) => [
    [deployment("other", { namespace, replicas: 1, pod: { nodeSelector: { [HOSTNAME]: "b" }, ...other } })],
    ...web(3, pod)(namespace),
  ],
});
export const database = (label: string, places: string[]) => (namespace: string) => [
  ...pinnedDatabase("web", label, places, { namespace }),
  [guard(namespace)],
];
export const SSD = [{ name: "a", labels: { disk: "ssd" } }, { name: "b" }];
export const ZONED = [{ name: "a", labels: { [ZONE]: "east" } }, ...named("bc", { labels: { [ZONE]: "west" } })];
export const GPU = { "example.com/gpu": "1" };
export const PORT = { containers: [container("main", {}, { ports: [{ containerPort: 80, hostPort: 80 }] })] };

/** Three replicas of which each is made only once those before it are ready. */
export function orderedSet(namespace: string): KubeObject {
  const { spec, ...rest } = deployment("web", { namespace });
  const set = { ...rest, kind: "StatefulSet", spec: { ...spec, serviceName: "web" } };
  return set;
}
