import { groupBy } from "@/lib/core/common/collections";
import { byKind, type Capture, captureOf, onlyKinds } from "@/lib/core/evidence/capture";
import { isResourceKind, recordsOf } from "@/lib/core/evidence/kind";
import type { Reading } from "@/lib/core/evidence/reading";
import { KIND_NAMES, KINDS, type KindName } from "@/lib/core/evidence/registry";
import { complete, type Evidence } from "@/lib/core/model/evidence";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { ClusterSource } from "@/lib/sources/source";
import { ROLLOUT_STEPS, sampleEks } from "./eks";
import { sampleGke } from "./gke";
import { sampleKubeadm } from "./kubeadm";
import { type SampleCluster, sampleNode } from "./objects";

const STEP_MS = 4000;
/** How long the sample's finished rollout waits before it starts again. */
const RESTING_STEPS = 45;

/** Three clusters, versioned relative to `newest`. With `play`, the EKS sample rolls a pool while it is followed. */
export function sampleFleet(newest: Minor, { play }: { play: boolean }): ClusterSource[] {
  return [
    sampleSource("sample-eks-shop", (step) => sampleEks(newest, step), play ? ROLLOUT_STEPS : 0),
    sampleSource("sample-gke-data", () => sampleGke(newest), 0),
    sampleSource("sample-kubeadm-fra", () => sampleKubeadm(newest), 0),
  ];
}

function sampleSource(name: string, clusterAt: (step: number) => SampleCluster, steps: number): ClusterSource {
  const start = new Date();
  let capture = sampleCapture(clusterAt(0), start);
  const observe = (): Reading => ({ state: "ready", capture, observedAt: new Date().toISOString(), error: null });
  return {
    name,
    kind: "sample",
    read: async () => observe(),
    follow(onChange, signal) {
      if (steps === 0) return observe;
      let step = 0;
      const timer = setInterval(() => {
        step = (step + 1) % (steps + RESTING_STEPS);
        if (step > steps) return;
        capture = sampleCapture(clusterAt(step), start);
        onChange();
      }, STEP_MS);
      signal.addEventListener("abort", () => clearInterval(timer));
      return observe;
    },
    readKinds: async (names) => ({ ...onlyKinds(capture, names), capturedAt: new Date().toISOString() }),
  };
}

/** Every kind counts as completely read, even if the sample has no objects of that kind. */
function sampleCapture({ version, nodes, objects }: SampleCluster, start: Date): Capture {
  const all = [...nodes.map((spec) => ({ ...sampleNode(spec, start), kind: "Node" })), ...objects];
  const ofKind = groupBy(all, ({ kind }) => kind);
  const entries = KIND_NAMES.map((name): [KindName, Evidence<unknown>] => {
    const kind = KINDS[name];
    return [name, complete(isResourceKind(kind) ? recordsOf(kind, ofKind.get(kind.kind) ?? []) : [])];
  });
  return captureOf(new Date().toISOString(), { ...byKind(entries), server: complete([{ gitVersion: version }]) });
}
