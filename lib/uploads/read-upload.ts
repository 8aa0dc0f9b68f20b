import { type ImportedCluster, readFiles } from "@/lib/sources/file";
import { Contents } from "@/lib/sources/file/contents";
import { type Attachment, type AttachmentKind, readAttachment } from "./attachment";
import { splitUpload, type UploadLayout } from "./split-upload";

export interface UploadDetails extends UploadLayout {
  readonly controlPlane?: string;
  readonly complete?: boolean;
  /** Set if the files are manifests or a baseline, and not a cluster's objects. */
  readonly attach?: AttachmentKind;
  /** The import to which these files are added. */
  readonly earlier?: Pick<UploadResult, "contents" | "bytes">;
}

export interface UploadResult {
  readonly clusters: readonly ImportedCluster[];
  readonly attachment?: Attachment;
  /** The `Contents` that a later upload adds to. It shares its records with `clusters`, so it costs little memory. */
  readonly contents: object;
  /** The memory that this result takes. It is set only if a child process read the upload and measured it. */
  readonly bytes?: number;
}

export async function readUpload(body: AsyncIterable<Uint8Array>, details: UploadDetails): Promise<UploadResult> {
  const { controlPlane, complete, attach, earlier } = details;
  // An object that comes from another process has lost its methods, so its fields go into a new instance.
  const contents = Object.assign(new Contents(), earlier?.contents);
  const inputs = await splitUpload(body, details);
  if (attach) return { clusters: [], contents, attachment: await readAttachment(attach, inputs) };
  const clusters = await readFiles(inputs, { now: new Date(), controlPlane, complete }, contents);
  return { clusters, contents };
}
