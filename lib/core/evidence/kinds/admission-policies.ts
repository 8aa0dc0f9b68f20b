// ValidatingAdmissionPolicies: which requests they judge, and since when. Their validations are not read.
import * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import { type Selector, toSelector } from "@/lib/core/model/selector";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { integer, labelSelector, labels, some, text, texts, timestamp, withoutNulls } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, groupOf, resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { selectorRecord, textOrNull } from "../records";
import { SERVED_APIS } from "./served-apis";
import { SERVER } from "./server";
import type { WebhookRule } from "./webhooks";

/** What a policy and a binding have in common. A request is judged only if it matches both. */
export interface PolicyMatch {
  readonly name: string;
  readonly rules: readonly WebhookRule[];
  readonly excludedRules: readonly WebhookRule[];
  readonly namespaceSelector: Selector;
  readonly objectSelector: Selector;
  /** When its spec last changed, if that is known. */
  readonly changedAt: string | null;
}

export interface AdmissionPolicy extends PolicyMatch, Labelled {
  /** The CEL expressions of its matchConditions. */
  readonly conditions: readonly string[];
  /** The API group of its paramKind. Null if it takes no parameters. */
  readonly parameterGroup: string | null;
}

/** Only the bindings that deny are kept. */
export interface PolicyBinding extends PolicyMatch {
  readonly policy: string;
}

export interface LabelTimes {
  readonly namespace: string;
  /** For each label, a time by which it had its value. */
  readonly times: Labels;
}

const BETA = "admissionregistration.k8s.io/v1beta1";
const STABLE_SINCE = 30;
const POLICY_API = {
  apiVersions: ["admissionregistration.k8s.io/v1", BETA],
  scope: "cluster",
  // An older server lacks the resource, as a cluster without an add-on does.
  custom: true,
} as const;

function metadataWith<Entry>(entry: z.ZodType<Entry>) {
  const optional = {
    namespace: text,
    labels,
    generation: integer,
    creationTimestamp: timestamp,
    managedFields: z.array(entry),
  };
  return z.preprocess(
    withoutNulls,
    z
      .object(optional)
      .partial()
      .extend({ name: text.min(1) }),
  );
}

/** A policy's metadata, with what `changedAtOf` needs. */
export const policyMetadata = metadataWith(some({ time: timestamp, subresource: text }));
const RULE_FIELDS = { operations: texts, apiGroups: texts, apiVersions: texts, resources: texts, scope: text };
const rules = z.array(some(RULE_FIELDS));
export const matchResources = some({
  resourceRules: rules,
  excludeResourceRules: z.array(some({ ...RULE_FIELDS, resourceNames: texts })),
  namespaceSelector: labelSelector,
  objectSelector: labelSelector,
});

export const MATCH_RECORD = {
  name: text,
  rules,
  excludedRules: rules,
  namespaceSelector: selectorRecord,
  objectSelector: selectorRecord,
  changedAt: timestamp.nullable(),
};

/** When a policy's spec last changed. Null if it has changed, and a file lacks the managedFields that say when. */
export function changedAtOf({
  generation,
  creationTimestamp,
  managedFields = [],
}: z.output<typeof policyMetadata>): string | null {
  const writes = managedFields.flatMap(({ time, subresource }) => (time && !subresource ? time : []));
  return (generation === 1 ? creationTimestamp : writes.sort().at(-1)) ?? null;
}

export function matchOf(
  metadata: z.output<typeof policyMetadata>,
  match: z.output<typeof matchResources> = {},
): PolicyMatch {
  return {
    name: metadata.name,
    // A new pod's name is not known. So a rule for certain names is taken to match every name, and to exclude none.
    rules: match.resourceRules ?? [],
    excludedRules: (match.excludeResourceRules ?? []).flatMap(({ resourceNames, ...rule }) =>
      resourceNames?.length ? [] : rule,
    ),
    namespaceSelector: toSelector(match.namespaceSelector ?? {}),
    objectSelector: toSelector(match.objectSelector ?? {}),
    changedAt: changedAtOf(metadata),
  };
}

export const POLICY_BINDINGS: ResourceKind<PolicyBinding> = resourceKind({
  ...POLICY_API,
  title: "the ValidatingAdmissionPolicyBindings",
  onlyIf: [
    anyOf(SERVER, ({ gitVersion }) => (parseKubernetesVersion(gitVersion).minor ?? STABLE_SINCE) >= STABLE_SINCE),
    anyOf(SERVED_APIS, (served) => served === BETA),
  ],
  kind: "ValidatingAdmissionPolicyBinding",
  resource: "validatingadmissionpolicybindings",
  fields: z.object({
    metadata: policyMetadata,
    spec: some({ policyName: text, validationActions: texts, matchResources }).nullish(),
  }),
  record: z.object({ ...MATCH_RECORD, policy: text }),
  keep: ({ metadata, spec }): PolicyBinding | null =>
    spec?.validationActions?.includes("Deny")
      ? { ...matchOf(metadata, spec.matchResources), policy: spec.policyName ?? "" }
      : null,
});

export const ADMISSION_POLICIES: ResourceKind<AdmissionPolicy> = resourceKind({
  ...POLICY_API,
  title: "the ValidatingAdmissionPolicies",
  onlyIf: [anyOf(POLICY_BINDINGS, () => true)],
  kind: "ValidatingAdmissionPolicy",
  resource: "validatingadmissionpolicies",
  fields: z.object({
    metadata: policyMetadata,
    spec: some({
      matchConstraints: matchResources,
      matchConditions: z.array(some({ expression: text })),
      paramKind: some({ apiVersion: text }),
    }).nullish(),
  }),
  record: z.object({ ...MATCH_RECORD, conditions: texts, parameterGroup: textOrNull, labels: labelsRecord }),
  keep: ({ metadata, spec }): AdmissionPolicy => ({
    ...matchOf(metadata, spec?.matchConstraints),
    ...labelsOf(metadata),
    conditions: spec?.matchConditions?.map(({ expression = "" }) => expression) ?? [],
    parameterGroup: spec?.paramKind ? groupOf(spec.paramKind.apiVersion ?? "") : null,
  }),
});

/** The labels by which it chooses namespaces, without the one that holds a namespace's name and so never changes. */
export function changeableLabelsOf({ namespaceSelector }: PolicyMatch): string[] {
  return namespaceSelector.map(({ key }) => key).filter((key) => key !== "kubernetes.io/metadata.name");
}

const choosesByLabel = (match: PolicyMatch): boolean => changeableLabelsOf(match).length > 0;
const ownedLabels = some({ "f:metadata": some({ "f:labels": z.record(text, z.unknown()) }) });

/** Labelling a namespace can bring its running pods under a policy that is older than they are. */
export const LABEL_TIMES: ResourceKind<LabelTimes> = resourceKind({
  title: "the times at which namespaces were labelled",
  onlyIf: [anyOf(POLICY_BINDINGS, choosesByLabel), anyOf(ADMISSION_POLICIES, choosesByLabel)],
  kind: "Namespace",
  apiVersions: ["v1"],
  resource: "namespaces",
  scope: "cluster",
  fields: z.object({ metadata: metadataWith(some({ time: timestamp, fieldsV1: ownedLabels })) }),
  record: z.object({ namespace: text, times: labels }),
  keep({ metadata: { name, managedFields = [] } }): LabelTimes {
    const times = managedFields.flatMap(({ time, fieldsV1 }) =>
      Object.keys(fieldsV1?.["f:metadata"]?.["f:labels"] ?? {}).flatMap((field): [string, string][] =>
        time && field.startsWith("f:") ? [[field.slice(2), time]] : [],
      ),
    );
    return { namespace: name, times: Object.fromEntries(times) };
  },
});
