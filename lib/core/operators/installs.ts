import { append, oncePer } from "@/lib/core/common/collections";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { recogniserOf } from "@/lib/core/reference/addons/recognise";
import type { AddonPod, Install, Operator } from "./operator";
import { OPERATORS } from "./registry";

export interface FoundInstall extends Pick<Install, "namespace" | "name" | "pods"> {
  readonly operator: Operator;
}

/** Groups these pods into the installs, such as database clusters, that the known operators run. */
export function installsAmong(pods: readonly Pod[]): FoundInstall[] {
  return OPERATORS.flatMap((operator) => {
    const installs = new Map<string, FoundInstall & { pods: Pod[] }>();
    for (const pod of pods) {
      const name = operator.installOf(pod);
      if (name === null) continue;
      const key = `${pod.namespace}/${name}`;
      const install = installs.get(key) ?? { operator, namespace: pod.namespace, name, pods: [] };
      install.pods.push(pod);
      installs.set(key, install);
    }
    return [...installs.values()];
  });
}

/** Groups the pods by the name of the add-on whose image they run. */
export function podsByAddon(pods: readonly Pod[], catalogue: Catalogue): Map<string, AddonPod[]> {
  const recognise = recogniserOf(catalogue);
  const addonsIn = oncePer((images: readonly string[]) => images.flatMap((image) => recognise(image) ?? []));
  const found = new Map<string, AddonPod[]>();
  for (const pod of pods) {
    for (const { definition, parts } of addonsIn(pod.images)) append(found, definition.name, { pod, version: parts });
  }
  return found;
}
