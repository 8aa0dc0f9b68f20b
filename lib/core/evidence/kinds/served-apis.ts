import * as z from "zod";
import { parseJsonFromLines } from "@/lib/core/common/json";
import { text } from "../fields";
import type { EndpointKind } from "../kind";

const groupList = z.object({ groups: z.array(z.object({ versions: z.array(z.object({ groupVersion: text })) })) });

/** Discovery, which every user may read. Each item is a version of a group, such as "batch/v1". */
export const SERVED_APIS: EndpointKind<string> = {
  title: "the list of the APIs that are served",
  path: "/apis",
  accept: "application/json",
  mostBytes: 16 * 2 ** 20,
  collect: "kubectl get --raw /apis",
  record: text,
  parse: async (lines) => servedApisIn(await parseJsonFromLines(lines)),
};

const resourceList = z.object({ resources: z.array(z.object({ name: text })) });

/** The discovery of one version of a group. Each item is a resource, such as "cronjobs". */
export function resourcesOf(apiVersion: string): EndpointKind<string> {
  return {
    ...SERVED_APIS,
    title: `the list of the resources of ${apiVersion}`,
    path: `/apis/${apiVersion}`,
    parse: async (lines) =>
      resourceList.safeParse(await parseJsonFromLines(lines)).data?.resources.map(({ name }) => name) ?? null,
  };
}

/** The group versions in an APIGroupList. Null if the value is something else. */
export function servedApisIn(value: unknown): string[] | null {
  const groups = groupList.safeParse(value).data?.groups;
  return groups?.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion)) ?? null;
}
