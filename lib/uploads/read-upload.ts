import { type ImportedCluster, readFiles } from "@/lib/sources/file";
import { Contents } from "@/lib/sources/file/contents";
import { splitUpload, type UploadLayout } from "./split-upload";

export interface UploadDetails extends UploadLayout {
  readonly controlPlane?: string;
  readonly complete?: boolean;
  /** The import to which these files are added. */
  readonly earlier?: Pick<UploadResult, "contents" | "bytes">;
}

export interface UploadResult {
  readonly clusters: readonly ImportedCluster[];
  /** What a later upload adds to. It shares its records with the clusters, so it takes little more memory. */
  readonly contents: object;
  /** The memory that it takes to keep, if it was read in a process that could weigh it. */
  readonly bytes?: number;
}

export async function readUpload(body: AsyncIterable<Uint8Array>, details: UploadDetails): Promise<UploadResult> {
  const { controlPlane, complete, earlier } = details;
  // Between processes the fields are copied, and the methods are lost.
  const contents = Object.assign(new Contents(), earlier?.contents);
  const inputs = await splitUpload(body, details);
  const clusters = await readFiles(inputs, { now: new Date(), controlPlane, complete }, contents);
  return { clusters, contents };
}
