// The rehearsal against the real scheduler, controllers and Eviction API. docs/rehearsal.md gives the method.
import { expect, test } from "@playwright/test";
import { contradictionsBetween, drainOrderOf, readinessOfObjects, workloadIn } from "../support/drains/comparison";
import { HOSTNAME, randomScene, ZONE } from "../support/drains/random-scenes";
import type { Scene } from "../support/drains/scene";
import { SceneCluster } from "../support/drains/scene-cluster";
import { beside, container, database, filledBy, GPU, named, PORT, SSD, web, ZONED } from "../support/drains/scenes";
import { controllerTools, needs } from "../support/needs";
import { daemonSet, deployment, podTerms, spread } from "../support/workloads";

needs(...controllerTools(34));

let cluster: SceneCluster;
test.beforeAll(async () => {
  cluster = await SceneCluster.start();
});
test.afterAll(() => cluster?.api.stop());

async function judgeAndUpgrade(scene: Scene) {
  await cluster.build(scene);
  const readiness = readinessOfObjects(await cluster.objects());
  const outcome = await cluster.upgrade(drainOrderOf(readiness));
  return { findings: readiness.findings, outcome, contradictions: contradictionsBetween(readiness, outcome) };
}

const matchExpressions = [{ key: "disk", operator: "Exists" }];

/** What must be said of web, what must really happen to it, and where. */
const CASES: Record<string, [said: RegExp | null, happens: "stalls" | "strands" | "waits" | "moves", Scene]> = {
  CPU: [/^blocker.*short of CPU/, "stalls", { nodes: named("ab"), batches: web(4, {}, "1") }],
  memory: [/^blocker.*short of memory/, "stalls", filledBy({ containers: [container("main", { memory: "4Gi" })] })],
  "an init container": [/^blocker.*CPU/, "stalls", filledBy({ initContainers: [container("init", { cpu: "1" })] })],
  "a sidecar": [
    /^blocker.*CPU/,
    "stalls",
    filledBy({ initContainers: [container("side", { cpu: "900m" }, { restartPolicy: "Always" })] }),
  ],
  overhead: [/^blocker.*CPU/, "stalls", filledBy({ runtimeClassName: "sandbox" }, { cpu: "1200m" })],
  "a pod-level request": [/^blocker.*CPU/, "stalls", filledBy({ resources: { requests: { cpu: "1" } } })],
  "the pod count": [/^blocker.*pod capacity/, "stalls", filledBy({}, { pods: "2" })],
  "an attach limit": [
    /^blocker.*attach limit/,
    "stalls",
    {
      nodes: named("ab", { labels: { [ZONE]: "east" }, attachLimit: 2 }),
      batches: database(ZONE, Array(4).fill("east")),
    },
  ],
  "an attach limit that leaves room": [
    null,
    "moves",
    {
      nodes: named("ab", { labels: { [ZONE]: "east" }, attachLimit: 4 }),
      batches: database(ZONE, Array(4).fill("east")),
    },
  ],
  "an extended resource": [
    /^blocker.*short of example.com\/gpu/,
    "stalls",
    filledBy({ containers: [container("main", {}, { resources: { limits: GPU } })] }, { "example.com/gpu": "2" }),
  ],
  "a DaemonSet's share": [
    /^blocker.*CPU/,
    "stalls",
    {
      nodes: named("ab"),
      batches: (namespace) => [[daemonSet("agent", { namespace, cpu: "1" })], ...web(4, {}, "500m")(namespace)],
    },
  ],
  "a node selector": [
    /^blocker.*node selector/,
    "stalls",
    { nodes: SSD, batches: web(2, { nodeSelector: { disk: "ssd" } }) },
  ],
  "a node affinity": [
    /^blocker.*node selector and affinity/,
    "stalls",
    {
      nodes: SSD,
      batches: web(2, {
        affinity: {
          nodeAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
          },
        },
      }),
    },
  ],
  "a taint": [
    /^blocker.*dedicated:NoSchedule/,
    "stalls",
    { nodes: [{ name: "a" }, { name: "b", taints: [{ key: "dedicated", effect: "NoSchedule" }] }], batches: web(2) },
  ],
  "its own anti-affinity": [
    /^blocker.*anti-affinity/,
    "stalls",
    beside({}, { affinity: { podAntiAffinity: podTerms("other", HOSTNAME) } }),
  ],
  "another pod's anti-affinity": [
    /^blocker.*anti-affinity/,
    "stalls",
    beside({ affinity: { podAntiAffinity: podTerms("web", HOSTNAME) } }),
  ],
  "an affinity to a pod that cannot move": [
    /^confirm.*required affinity/,
    "stalls",
    beside({}, { affinity: { podAffinity: podTerms("other", HOSTNAME) } }),
  ],
  "a spread over hosts": [
    /^blocker.*topology spread/,
    "stalls",
    { nodes: named("ab"), batches: web(4, spread("web", HOSTNAME)) },
  ],
  "a spread over zones": [
    /^blocker.*topology spread/,
    "stalls",
    { nodes: ZONED, batches: web(4, spread("web", ZONE)) },
  ],
  "a spread that leaves out the cordoned node": [
    null,
    "moves",
    { nodes: named("ab"), batches: web(4, spread("web", HOSTNAME, { nodeTaintsPolicy: "Honor" })) },
  ],
  "a host port": [/^info.*host port 80/, "waits", { nodes: named("ab"), batches: web(2, PORT) }],
  "three full nodes": [/^info.*short of CPU/, "waits", { nodes: named("abc"), batches: web(3, {}, "1500m") }],
  "volumes in a zone of one node": [
    /^blocker.*mount its volume/,
    "stalls",
    { nodes: ZONED, batches: database(ZONE, ["east", "east"]) },
  ],
  "volumes in a zone of two nodes": [null, "moves", { nodes: ZONED, batches: database(ZONE, ["west", "west"]) }],
  "local volumes, in place": [
    /^info.*own disk/,
    "waits",
    { nodes: named("ab"), batches: database(HOSTNAME, ["a", "b"]) },
  ],
  "local volumes, replaced": [
    /^blocker.*own disk/,
    "stalls",
    { upgrade: "surging", nodes: named("ab"), batches: database(HOSTNAME, ["a", "b"]) },
  ],
  "a selector on the name of a replaced node": [
    /^blocker.*by name/,
    "strands",
    {
      upgrade: "surging",
      nodes: named("ab"),
      batches: (namespace) => [
        [deployment("web", { namespace, replicas: 1, pod: { nodeSelector: { [HOSTNAME]: "a" } } })],
      ],
    },
  ],
  "a template that names a replaced node": [
    /^blocker.*nodeName/,
    "strands",
    {
      upgrade: "surging",
      nodes: named("ab"),
      batches: (namespace) => [[deployment("web", { namespace, replicas: 1, pod: { nodeName: "a" } })]],
    },
  ],
  "a replica that is Pending for lack of CPU": [
    /^blocker.*already Pending/,
    "stalls",
    { nodes: named("ab"), batches: web(3, {}, "1500m") },
  ],
  "the same, with a new node added first": [
    null,
    "moves",
    { upgrade: "surging", nodes: named("ab"), batches: web(3, {}, "1500m") },
  ],
  "full nodes, with a new one added first": [
    null,
    "moves",
    { upgrade: "surging", nodes: named("ab"), batches: web(4, {}, "1") },
  ],
  "full nodes, replaced with none added first": [
    /^blocker.*CPU/,
    "stalls",
    { upgrade: "replaced", nodes: named("ab"), batches: web(4, {}, "1") },
  ],
  "full nodes, with pods to preempt": [
    null,
    "moves",
    {
      nodes: named("ab"),
      batches: (namespace) => [
        [deployment("other", { namespace, replicas: 2, cpu: "1" })],
        ...web(2, { priorityClassName: "high" }, "1")(namespace),
      ],
    },
  ],
};

for (const [title, [said, happens, scene]] of Object.entries(CASES)) {
  test(`${title}: web ${happens}`, async () => {
    const { findings, outcome, contradictions } = await judgeAndUpgrade(scene);
    const outcomes = {
      stalls: outcome.stalls.some(({ workload }) => workload === "web"),
      strands: outcome.stranded.includes("web"),
      waits: outcome.waited.includes("web"),
      moves: outcome.ran.includes("web"),
    };
    const found = findings.filter((finding) => workloadIn(finding) === "web");
    const seen = {
      happens: Object.entries(outcomes).find(([, happened]) => happened)?.[0],
      said: found.map(({ severity, message }) => `${severity} ${message}`),
      contradictions,
    };
    const expected = { happens, said: said ? [expect.stringMatching(said)] : [], contradictions: [] };
    expect(seen, outcome.log.join("\n")).toEqual(expected);
  });
}

// Cluster 204 stalls in about every second upgrade, depending on which workload is placed first.
for (const seed of [1, 2, 3, 204]) {
  test(`random cluster ${seed}`, async () => {
    expect((await judgeAndUpgrade(randomScene(seed))).contradictions).toEqual([]);
  });
}
