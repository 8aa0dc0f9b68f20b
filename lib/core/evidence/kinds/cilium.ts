import * as z from "zod";
import { oncePer } from "@/lib/core/common/collections";
import { type Selector, toSelector } from "@/lib/core/model/selector";
import { labelSelector, objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, configMapsNamed, resourceKind } from "../kind";
import { selectorRecord } from "../records";
import { PODS } from "./pods";

const REPLACEMENTS = ["full", "partial", "none"] as const;

export interface CiliumConfig {
  readonly namespace: string;
  /** How much of kube-proxy's work Cilium does. */
  readonly replacement: (typeof REPLACEMENTS)[number];
}

/** Overrides the ConfigMap on the nodes that it selects. Of several, the one whose name sorts last wins. */
export interface CiliumNodeConfig extends CiliumConfig {
  readonly name: string;
  readonly selector: Selector;
}

const NAME = "cilium-config";

export const hasCiliumImage = oncePer((images: readonly string[]) =>
  images.some((image) => /(^|[/-])cilium(-distroless)?([:@]|$)/.test(image)),
);

const onlyIf = [anyOf(PODS, ({ images }) => hasCiliumImage(images))];
const settings = some({ "kube-proxy-replacement": text, "enable-node-port": text });
const record = z.object({ namespace: text, replacement: z.enum(REPLACEMENTS) });

function replacementIn(given: z.output<typeof settings>): CiliumConfig["replacement"] {
  // Older releases write "strict" for "true", and with "probe" replace as much as the kernel allows.
  const mode = given["kube-proxy-replacement"];
  if (mode === "true" || mode === "strict") return "full";
  return mode === "probe" || given["enable-node-port"] === "true" ? "partial" : "none";
}

export const CILIUM_CONFIGS: ResourceKind<CiliumConfig> = resourceKind({
  title: "Cilium's ConfigMap",
  onlyIf,
  ...configMapsNamed(NAME),
  fields: objectWith({ data: settings }),
  record,
  keep: ({ metadata: { namespace = "default", name }, data = {} }): CiliumConfig | null =>
    name === NAME ? { namespace, replacement: replacementIn(data) } : null,
});

export const CILIUM_NODE_CONFIGS: ResourceKind<CiliumNodeConfig> = resourceKind({
  title: "the CiliumNodeConfigs",
  custom: true,
  onlyIf,
  kind: "CiliumNodeConfig",
  apiVersions: ["cilium.io/v2", "cilium.io/v2alpha1"],
  resource: "ciliumnodeconfigs",
  scope: "all-namespaces",
  fields: objectWith({ spec: some({ nodeSelector: labelSelector, defaults: settings }) }),
  record: record.extend({ name: text, selector: selectorRecord }),
  keep({ metadata: { namespace = "default", name }, spec = {} }): CiliumNodeConfig | null {
    const { nodeSelector, defaults } = spec;
    if (!nodeSelector || !defaults?.["kube-proxy-replacement"]) return null;
    return { namespace, name, selector: toSelector(nodeSelector), replacement: replacementIn(defaults) };
  },
});
