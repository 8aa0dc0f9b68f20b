import { expect } from "@playwright/test";
import { isResourceKind } from "@/lib/core/evidence/kind";
import { KINDS } from "@/lib/core/evidence/registry";
import type { Installed } from "@/lib/testing/operators";
import type { TestCluster } from "./cluster";
import { definition } from "./workloads";

/** Creates the operators' own resources among `objects`, with their definitions, all in a namespace that exists. */
export async function createCustomResources(cluster: TestCluster, objects: Installed): Promise<void> {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const kinds = Object.values(KINDS).filter(isResourceKind);
  const created = kinds.map(async ({ kind, resource, apiVersions: [apiVersion], custom }) => {
    const own = objects.filter((object) => object.kind === kind && object.apiVersion === apiVersion);
    if (!custom || own.length === 0) return;
    const [group = "", name] = apiVersion.split("/");
    const versions = [{ name, served: true, storage: true, schema }];
    const spec = { scope: "Namespaced", names: { kind, plural: resource }, versions };
    await cluster.create({ ...definition(group, kind, spec), metadata: { name: `${resource}.${group}` } });
    for (const object of own) {
      const body = { ...object, metadata: { name: object.metadata?.name } };
      // A new definition is served after a moment.
      await expect(() => cluster.must("POST", `/apis/${apiVersion}/namespaces/default/${resource}`, body)).toPass();
    }
  });
  await Promise.all(created);
}
