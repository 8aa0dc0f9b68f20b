import { type ImportedCluster, readFiles } from "@/lib/sources/file";
import { Contents } from "@/lib/sources/file/contents";
import { IMPORT_LIMITS, tooLargeToKeep } from "./import-limits";
import { sizeInMemory } from "./size-in-memory";
import { splitUpload, type UploadLayout } from "./split-upload";

export interface UploadDetails extends UploadLayout {
  readonly controlPlane?: string;
  readonly complete?: boolean;
  /** The `contents` of the import to which these files are added. */
  readonly earlier?: object;
}

export interface UploadResult {
  readonly clusters: readonly ImportedCluster[];
  /** What a later upload adds to. It shares its records with the clusters, so it takes little more memory. */
  readonly contents: object;
  /** About how much memory it takes to keep. */
  readonly bytes: number;
}

export async function readUpload(body: AsyncIterable<Uint8Array>, details: UploadDetails): Promise<UploadResult> {
  const { controlPlane, complete, earlier } = details;
  // Between processes the fields are copied, and the methods are lost.
  const contents = Object.assign(new Contents(), earlier);
  const inputs = await splitUpload(body, details);
  const clusters = await readFiles(inputs, { now: new Date(), controlPlane, complete }, contents);
  const bytes =
    sizeInMemory([contents, clusters], IMPORT_LIMITS.bytes) + clusters.length * IMPORT_LIMITS.bytesPerCluster;
  if (bytes > IMPORT_LIMITS.bytes) throw tooLargeToKeep();
  return { clusters, contents, bytes };
}
