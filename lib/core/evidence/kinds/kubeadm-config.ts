import { load } from "js-yaml";
import * as z from "zod";
import type { ComponentSettings } from "@/lib/core/model/component-settings";
import { kubeadm } from "@/lib/core/platforms/kubeadm";
import { KUBEADM } from "@/lib/core/reference/kubeadm-removals";
import { settingsIn, settingsRecord } from "../component-settings";
import { extraArgs, flag, objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { textOrNull } from "../records";
import { COMPONENT_PODS } from "./component-pods";

/** One of the ConfigMaps from which kubeadm writes each component's configuration at an upgrade. */
export interface KubeadmConfig {
  readonly name: string;
  /** The apiVersion of the document inside the ConfigMap. */
  readonly apiVersion: string | null;
  /** The flags and gates of each component, including kubeadm's own gates. Null if the document could not be parsed. */
  readonly settings: Readonly<Record<string, ComponentSettings>> | null;
}

const featureGates = z.record(text, flag);
const controlPlaneComponent = some({ extraArgs });
const configuration = some({
  apiVersion: text,
  featureGates,
  apiServer: controlPlaneComponent,
  controllerManager: controlPlaneComponent,
  scheduler: controlPlaneComponent,
});
type Configuration = z.output<typeof configuration>;

/** `component` is the one that the document's own `featureGates` are for. */
const DOCUMENTS = [
  { name: "kube-proxy", key: "config.conf", component: "kube-proxy" },
  { name: "kubeadm-config", key: "ClusterConfiguration", component: KUBEADM },
  { name: "kubelet-config", key: "kubelet", component: "kubelet" },
] as const;

export const KUBEADM_CONFIGS: ResourceKind<KubeadmConfig> = resourceKind({
  title: "kubeadm's three ConfigMaps",
  onlyIf: [anyOf(COMPONENT_PODS, (pod) => kubeadm.installed?.(pod) ?? false)],
  kind: "ConfigMap",
  apiVersions: ["v1"],
  resource: "configmaps",
  scope: "kube-system",
  documents: { locations: DOCUMENTS, fields: configuration },
  fields: objectWith({ data: some(Object.fromEntries(DOCUMENTS.map(({ key }) => [key, z.unknown()]))) }),
  record: z.object({ name: text, apiVersion: textOrNull, settings: z.record(text, settingsRecord).nullable() }),
  keep({ metadata: { name }, data }): KubeadmConfig | null {
    const document = DOCUMENTS.find((each) => each.name === name);
    if (!document || !data?.[document.key]) return null;
    const parsed = parse(data[document.key]);
    return { name, apiVersion: parsed?.apiVersion ?? null, settings: parsed && settingsOf(document.component, parsed) };
  },
});

/** The document is YAML text in a live ConfigMap, and an already parsed object in a collected file. */
function parse(document: unknown): Configuration | null {
  try {
    return configuration.parse(typeof document === "string" ? load(document, { json: true }) : document);
  } catch {
    // The error is dropped because it quotes the document, which may hold secrets.
    return null;
  }
}

function settingsOf(component: string, parsed: Configuration): Record<string, ComponentSettings> {
  const sections = Object.entries({
    "kube-apiserver": parsed.apiServer,
    "kube-controller-manager": parsed.controllerManager,
    "kube-scheduler": parsed.scheduler,
  });
  return Object.fromEntries([
    [component, { flags: [], gates: parsed.featureGates ?? {} }],
    ...sections.flatMap(([name, section]) => (section?.extraArgs ? [[name, settingsIn(section.extraArgs)]] : [])),
  ]);
}
