import * as z from "zod";
import { unique } from "@/lib/core/common/collections";
import { isOpenShiftNode } from "@/lib/core/platforms/openshift";
import { integer, objectWith, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { NODES } from "./nodes";

const ON_OPENSHIFT = [anyOf(NODES, isOpenShiftNode)];
const MOST_MESSAGE_CHARACTERS = 600;

/** What the cluster version operator says of the cluster. There is one such object. */
export interface ClusterVersion {
  readonly conditions: readonly ClusterCondition[];
}

export interface ClusterCondition {
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string;
}

const condition = { type: text, status: text, reason: text, message: text };

export const CLUSTER_VERSIONS: ResourceKind<ClusterVersion> = resourceKind({
  title: "OpenShift's ClusterVersion",
  onlyIf: ON_OPENSHIFT,
  custom: true,
  kind: "ClusterVersion",
  apiVersions: ["config.openshift.io/v1"],
  resource: "clusterversions",
  scope: "cluster",
  fields: objectWith({ status: some({ conditions: z.array(some(condition)) }) }),
  record: z.object({ conditions: z.array(z.object(condition)) }),
  keep: ({ status }): ClusterVersion => ({
    conditions: (status?.conditions ?? []).map(({ type = "", status = "", reason = "", message = "" }) => ({
      type,
      status,
      reason,
      message: message.slice(0, MOST_MESSAGE_CHARACTERS),
    })),
  }),
});

/** The last day's callers of an API that is to be removed, over all API servers. */
export interface ApiRequestCount {
  /** "flowschemas.v1beta3.flowcontrol.apiserver.k8s.io". */
  readonly name: string;
  /** "1.32". */
  readonly removedRelease: string;
  readonly callers: readonly string[];
}

/**
 * Control-plane users that request every served API. They are ignored, since they are upgraded with the control plane.
 */
const CALLS_EVERYTHING =
  /^system:(apiserver|kube-controller-manager|serviceaccount:kube-system:(generic-garbage-collector|namespace-controller|resourcequota-controller))$/;

const hour = some({ byNode: z.array(some({ byUser: z.array(some({ username: text, requestCount: integer })) })) });

export const API_REQUEST_COUNTS: ResourceKind<ApiRequestCount> = resourceKind({
  title: "OpenShift's APIRequestCounts",
  onlyIf: ON_OPENSHIFT,
  custom: true,
  kind: "APIRequestCount",
  apiVersions: ["apiserver.openshift.io/v1"],
  resource: "apirequestcounts",
  scope: "cluster",
  bulk: ["managedFields"],
  fields: objectWith({ status: some({ removedInRelease: text, currentHour: hour, last24h: z.array(hour) }) }),
  record: z.object({ name: text, removedRelease: text, callers: texts }),
  keep({ metadata: { name }, status }): ApiRequestCount | null {
    if (!status?.removedInRelease) return null;
    const users = [status.currentHour ?? {}, ...(status.last24h ?? [])]
      .flatMap(({ byNode = [] }) => byNode)
      .flatMap(({ byUser = [] }) => byUser);
    const callers = unique(users.flatMap(({ username, requestCount }) => (username && requestCount ? username : [])));
    return {
      name,
      removedRelease: status.removedInRelease,
      callers: callers.filter((each) => !CALLS_EVERYTHING.test(each)).sort(),
    };
  },
});
