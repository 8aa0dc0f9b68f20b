import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useEffectEvent, useState } from "react";
import { readAnswer, serverLost } from "@/components/data/api";
import { useFleet } from "@/components/data/fleet";
import { currentUrl, hrefOf } from "@/components/data/url-state";
import { detailOf, Problem, type ProblemDetail } from "@/lib/core/common/problem";
import type { Imported } from "@/lib/core/inventory/schema";
import { type ChosenFile, droppedFiles, uploadOf } from "./chosen-files";

/**
 * What has been typed on the import page. It is kept in a provider above the pages, so that it survives a visit to
 * another screen.
 */
interface Draft {
  readonly paste: string;
  readonly controlPlane: string;
  readonly complete: boolean;
}

export const EMPTY_DRAFT: Draft = { paste: "", controlPlane: "", complete: false };

/** The import to add to, or null for a new one. Each has a draft of its own. */
type Target = string | null;

export interface Upload {
  /** From 0 to 1 while one is under way. The server reads as it receives, so this is the reading's progress too. */
  progress: number | null;
  /** Why the last upload failed, and which import it was for. */
  failure: { target: Target; problem: ProblemDetail } | null;
  draftOf(target: Target): Draft;
  edit(target: Target, changes: Partial<Draft>): void;
  /** Sends the files together with the draft. */
  send(target: Target, files: readonly ChosenFile[]): void;
}

const UploadContext = createContext<Upload | null>(null);

/** Uses XMLHttpRequest, because fetch does not report an upload's progress. */
function post(url: string, body: Blob, onProgress: (share: number) => void): Promise<XMLHttpRequest> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 1);
    request.onload = () => resolve(request);
    request.onerror = () => reject(serverLost());
    request.open("POST", url);
    request.send(body);
  });
}

async function importFiles(
  target: Target,
  files: readonly ChosenFile[],
  { paste, controlPlane, complete }: Draft,
  onProgress: (share: number) => void,
): Promise<Imported> {
  const pasted = paste.trim() === "" ? [] : [{ name: "the paste", content: new Blob([paste]) }];
  const { body, manifestBytes } = await uploadOf([...files, ...pasted]);
  const url = hrefOf("/api/v1/imports", {
    addTo: target,
    controlPlane: controlPlane.trim() || null,
    complete: complete ? "1" : null,
    manifest: String(manifestBytes),
  });
  const { status, responseText } = await post(url, body, onProgress);
  return readAnswer(status, responseText);
}

function unreadableDrop(): never {
  throw new Problem("bad-file", "The browser could not read what was dropped.", "Choose it with the buttons below.");
}

/** Takes files and folders dropped anywhere on the dashboard, and opens what was read from them. */
export function UploadProvider({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const { connection } = useFleet();
  const [progress, setProgress] = useState<number | null>(null);
  const [failure, setFailure] = useState<Upload["failure"]>(null);
  const [drafts, setDrafts] = useState<ReadonlyMap<Target, Draft>>(new Map());
  const draftOf: Upload["draftOf"] = (target) => drafts.get(target) ?? EMPTY_DRAFT;
  const edit: Upload["edit"] = (target, changes) =>
    setDrafts(new Map(drafts).set(target, { ...draftOf(target), ...changes }));

  const upload = async (target: Target, files: Promise<readonly ChosenFile[]>, draft: Draft): Promise<void> => {
    setFailure(null);
    setProgress(0);
    try {
      const { cluster } = await importFiles(target, await files, draft, setProgress);
      // Clear the draft, since the next files may be of another cluster and must not be merged with this paste.
      if (draft !== EMPTY_DRAFT) edit(target, EMPTY_DRAFT);
      // An import that was added to keeps its name, so the answers held for it are out of date.
      if (target !== null) client.removeQueries({ type: "inactive" });
      router.push(hrefOf("/", { cluster }));
    } catch (error) {
      setFailure({ target, problem: detailOf(error) });
    }
    setProgress(null);
  };
  const send: Upload["send"] = (target, files) => void upload(target, Promise.resolve(files), draftOf(target));

  const onDrag = useEffectEvent((event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type !== "drop" || progress !== null) return;
    const files = droppedFiles(event.dataTransfer).catch(unreadableDrop);
    if (location.pathname === "/import") {
      const target = currentUrl().get("addTo");
      void upload(target, files, draftOf(target));
    } else if (connection !== "lost") {
      // The draft is left out, since it is not on screen and may be about another cluster.
      router.push("/import");
      void upload(null, files, EMPTY_DRAFT);
    }
  });
  useEffect(() => {
    const stop = new AbortController();
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, (event) => onDrag(event), { signal: stop.signal });
    return () => stop.abort();
  }, []);

  return <UploadContext value={{ progress, failure, draftOf, edit, send }}>{children}</UploadContext>;
}

export function useUpload(): Upload {
  const upload = use(UploadContext);
  if (!upload) throw new Error("useUpload needs an UploadProvider above it.");
  return upload;
}
