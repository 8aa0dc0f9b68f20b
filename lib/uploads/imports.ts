import { randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import { clusterOf } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import { Problem, unknownCluster } from "@/lib/core/common/problem";
import { evidenceOf } from "@/lib/core/evidence/capture";
import { INVENTORY_KINDS, KIND_NAMES } from "@/lib/core/evidence/registry";
import type { Imported } from "@/lib/core/inventory/schema";
import { parseServerVersion } from "@/lib/core/model/server-version";
import { IMPORT_PREFIX } from "@/lib/core/platforms/cluster-name";
import { ClusterStore } from "@/lib/runtime/cluster-store";
import type { Judge } from "@/lib/runtime/workers/judge";
import type { ImportedCluster } from "@/lib/sources/file";
import { importedSource } from "@/lib/sources/file/imported-source";
import type { Attachment, AttachmentKind } from "./attachment";
import { IMPORT_LIMITS, tooLargeToKeep } from "./import-limits";
import type { UploadDetails, UploadResult } from "./read-upload";

export type ReadUpload = (body: AsyncIterable<Uint8Array>, details: UploadDetails) => Promise<UploadResult>;

interface Import extends Omit<UploadResult, "clusters"> {
  readonly clusters: readonly ClusterStore[];
}

/** Uploaded files, pastes and attachments. They stay in memory, under random names that only the sender gets. */
export class Imports {
  private readonly kept = new LRUCache<string, Import>({
    max: IMPORT_LIMITS.count,
    maxSize: IMPORT_LIMITS.nodes,
    ttl: IMPORT_LIMITS.idleMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(
    private readonly readUpload: ReadUpload,
    private readonly criteria: () => Criteria,
    private readonly judge?: Judge,
  ) {}

  async add(body: AsyncIterable<Uint8Array>, details: UploadDetails): Promise<Imported> {
    const id = (details.attach ? `${details.attach}-` : IMPORT_PREFIX) + randomBytes(16).toString("hex");
    const imported = this.keep(id, await this.readUpload(body, details));
    setTimeout(() => this.kept.delete(id), IMPORT_LIMITS.ageMs).unref();
    return imported;
  }

  attachment<Kind extends AttachmentKind>(kind: Kind, name: string): NonNullable<Attachment[Kind]> {
    const found = this.kept.get(name)?.attachment?.[kind];
    if (found) return found;
    const hint = "An upload is lost after an hour without use, and when the server restarts. Send it again.";
    throw new Problem("unknown-attachment", `The server does not hold the ${kind} that this check names.`, hint, 404);
  }

  /** Reads more files into an import, which keeps its name. If they are refused, it stays as it was. */
  async addTo(name: string, body: AsyncIterable<Uint8Array>, details: UploadDetails): Promise<Imported> {
    const id = idIn(name);
    const earlier = this.kept.get(id);
    if (!earlier || earlier.attachment) throw unknownCluster(name);
    const { contents, bytes } = earlier;
    const result = await this.readUpload(body, { ...details, earlier: { contents, bytes } });
    if (this.kept.peek(id) !== earlier) {
      throw new Problem("conflict", "The import changed or ended while these files were read.", "Add them again.", 409);
    }
    const imported = this.keep(id, result);
    if (details.controlPlane === undefined)
      await Promise.all(earlier.clusters.map((cluster) => this.carryVersionOver(cluster)));
    return imported;
  }

  /** The cluster with this name, or all of an import's clusters if `name` is the import's id. */
  find(name: string): ClusterStore[] {
    const id = idIn(name);
    return this.kept.get(id)?.clusters.filter(({ source }) => name === id || name === source.name) ?? [];
  }

  private keep(id: string, { clusters, contents, attachment, bytes = 0 }: UploadResult): Imported {
    const weight = clusters.reduce((sum, cluster) => sum + weightOf(cluster), 0);
    const size = Math.max(1, weight, Math.ceil((bytes / IMPORT_LIMITS.bytes) * IMPORT_LIMITS.nodes));
    if (size > IMPORT_LIMITS.nodes) throw tooLargeToKeep();
    const tracked = clusters.map((cluster) => {
      const source = importedSource(clusters.length === 1 ? id : `${id}/${cluster.name ?? "file"}`, cluster);
      // An import announces no changes, since the event would tell other viewers its private name.
      return new ClusterStore(source, this.criteria, this.judge);
    });
    this.kept.set(id, { clusters: tracked, contents, attachment, bytes }, { size });
    return { cluster: id, clusters: tracked.map(({ source }) => source.name) };
  }

  /** Keeps a control-plane version that a person set when files are added, unless it was a guess and they state one. */
  private async carryVersionOver({ source, givenVersion }: ClusterStore): Promise<void> {
    const successor = this.find(source.name).find((cluster) => cluster.source.name === source.name);
    if (!givenVersion || !successor) return;
    const { capture } = await successor.source.read(() => undefined);
    const isStated = capture !== null && clusterOf(capture, this.criteria()).controlPlane !== null;
    if (!isStated || !parseServerVersion(givenVersion).assumed) successor.setServerVersion(givenVersion);
  }
}

function idIn(name: string): string {
  return name.replace(/\/.*/s, "");
}

/** A cluster's size, measured in nodes. Any other object is smaller, and weighs as much as a pod. */
function weightOf({ capture }: ImportedCluster): number {
  const others = KIND_NAMES.filter((name) => !INVENTORY_KINDS.includes(name));
  const count = others.reduce((sum, name) => sum + evidenceOf(capture, name).items.length, 0);
  return Math.max(1, evidenceOf(capture, "nodes").items.length + Math.ceil(count / IMPORT_LIMITS.podsPerNode));
}
