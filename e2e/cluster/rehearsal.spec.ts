// The rehearsal against the real scheduler, controllers and kubectl drain. docs/rehearsal.md gives the method.
import { expect, test } from "@playwright/test";
import { controllerTools, needs } from "../support/needs";
import { HOSTNAME, randomScene, ZONE } from "../support/random-scenes";
import { contradictionsIn, RehearsalGround, type Scene } from "../support/rehearsal-ground";
import { budget, daemonSet, deployment, pinnedDatabase, podTerms, spread } from "../support/workloads";

needs(...controllerTools(34));

let ground: RehearsalGround;
test.beforeAll(async () => {
  ground = await RehearsalGround.start();
});
test.afterAll(() => ground?.cluster.stop());

const named = (names: string, more = {}) => [...names].map((name) => ({ name, ...more }));
const container = (name: string, requests: object, more = {}) => ({
  name,
  image: "example.com/main:1",
  resources: { requests },
  ...more,
});
const guard = (namespace: string) => budget("web", { maxUnavailable: 1 }, namespace);

/** Replicas of web, of which one may be down. */
const web =
  (replicas: number, pod = {}, cpu = "100m") =>
  (namespace: string) => [[deployment("web", { namespace, replicas, cpu, pod }), guard(namespace)]];
/** Two nodes that four replicas fill. */
const filledBy = (pod: object, allocatable = {}): Scene => ({
  nodes: named("ab", { allocatable }),
  batches: web(4, pod),
});
/** Two replicas on a, and `other` on b. */
const beside = (other: object, pod = {}): Scene => ({
  nodes: named("ab"),
  batches: (namespace) => [
    [deployment("other", { namespace, replicas: 1, pod: { nodeSelector: { [HOSTNAME]: "b" }, ...other } })],
    ...web(3, pod)(namespace),
  ],
});
const database = (label: string, places: string[]) => (namespace: string) => [
  ...pinnedDatabase("web", label, places, { namespace }),
  [guard(namespace)],
];
const SSD = [{ name: "a", labels: { disk: "ssd" } }, { name: "b" }];
const ZONED = [{ name: "a", labels: { [ZONE]: "east" } }, ...named("bc", { labels: { [ZONE]: "west" } })];
const GPU = { "example.com/gpu": "1" };
const PORT = { containers: [container("main", {}, { ports: [{ containerPort: 80, hostPort: 80 }] })] };
const matchExpressions = [{ key: "disk", operator: "Exists" }];

/** What must be said of web, what must really happen to it, and where. */
const CASES: Record<string, [said: RegExp | null, happens: "stalls" | "strands" | "waits" | "moves", Scene]> = {
  CPU: [/^blocker.*short of CPU.*1\.0 CPU/, "stalls", { nodes: named("ab"), batches: web(4, {}, "1") }],
  memory: [/^blocker.*4\.0 GiB of memory/, "stalls", filledBy({ containers: [container("main", { memory: "4Gi" })] })],
  "an init container": [/^blocker.*CPU/, "stalls", filledBy({ initContainers: [container("init", { cpu: "1" })] })],
  "a sidecar": [
    /^blocker.*CPU/,
    "stalls",
    filledBy({ initContainers: [container("side", { cpu: "900m" }, { restartPolicy: "Always" })] }),
  ],
  overhead: [/^blocker.*CPU/, "stalls", filledBy({ runtimeClassName: "sandbox" }, { cpu: "1200m" })],
  "a pod-level request": [/^blocker.*CPU/, "stalls", filledBy({ resources: { requests: { cpu: "1" } } })],
  "the pod count": [/^blocker.*places for pods/, "stalls", filledBy({}, { pods: "2" })],
  "an extended resource": [
    /^blocker.*1 example.com\/gpu/,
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
    /^warning.*required affinity/,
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
  "three full nodes": [/^info.*1\.0 CPU/, "waits", { nodes: named("abc"), batches: web(3, {}, "1500m") }],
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
    const played = await ground.play(scene);
    const isWeb = (workload: string | null) => workload?.endsWith("/web");
    const outcomes = {
      stalls: played.stalls.some(({ workload }) => isWeb(workload)),
      strands: played.stranded.some(isWeb),
      waits: played.waited.some(isWeb),
      moves: played.ran.some(isWeb),
    };
    const found = played.readiness.findings.filter(({ subject }) => isWeb(subject));
    expect({
      happens: Object.entries(outcomes).find(([, happened]) => happened)?.[0],
      said: found.map(({ severity, message, fix }) => `${severity} ${message} ${fix}`),
      contradictions: contradictionsIn(played),
    }).toEqual({ happens, said: said ? [expect.stringMatching(said)] : [], contradictions: [] });
  });
}

// Cluster 204 stalls in about every second upgrade, depending on which workload is placed first.
for (const seed of [1, 2, 3, 4, 5, 6, 204]) {
  test(`random cluster ${seed}`, async () => {
    expect(contradictionsIn(await ground.play(randomScene(seed)))).toEqual([]);
  });
}
