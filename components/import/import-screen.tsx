"use client";

import { Download } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { hrefOf, useUrl } from "@/components/data/url-state";
import { Commands } from "@/components/ui/commands";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { saveFile } from "@/components/ui/save-file";
import { ImportForm } from "./import-form";
import { useUpload } from "./upload";

export function ImportScreen({ collectScript }: { collectScript: string }): ReactNode {
  const target = useUrl().get("addTo");
  const { failure } = useUpload();
  const problem = failure?.target === target ? failure.problem : null;

  return (
    <>
      <div>
        <h1 className="text-lg font-semibold tracking-tight sm:text-xl">
          {target === null ? "Bring kubectl's output, and no credentials" : "Add to the import"}
        </h1>
        <p className="mt-0.5 text-muted">
          {target === null ? (
            "Paste it, choose files or a folder, or drop them anywhere on this page. You get the same inventory, CSV, verdict and plan."
          ) : (
            <>
              What you paste, choose or drop here joins{" "}
              <Link href={hrefOf("/", { cluster: target })} className="link">
                what was imported
              </Link>
              , under the same link. For another cluster,{" "}
              <Link href="/import" className="link">
                start a new import
              </Link>
              .
            </>
          )}
        </p>
      </div>
      {problem && (
        <Notice tone="bad" title={problem.message}>
          {problem.hint}
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-3.5 lg:grid-cols-2">
        <ImportForm target={target} />
        <div className="min-w-0 space-y-3.5 text-[13px]">
          <Panel title="Collect everything">
            <p className="text-muted">
              One script saves all that the rules need. It needs only kubectl and a POSIX shell, changes nothing, and
              leaves out Secrets, environment values and every field that Skewboard does not read.
            </p>
            <ol className="list-decimal space-y-2 pl-5 marker:text-muted">
              <li>
                <button
                  type="button"
                  onClick={() => saveFile("collect.sh", "text/x-shellscript", collectScript)}
                  className="control button"
                >
                  <Download size={14} aria-hidden />
                  Download collect.sh
                </button>
              </li>
              <li className="space-y-1">
                <p>Run it where kubectl reaches the cluster.</p>
                <Commands lines={["sh collect.sh"]} label="the command that runs the script" />
              </li>
              <li>
                Drop the <code className="text-xs">cluster.txt</code> that it writes on this page.
              </li>
            </ol>
          </Panel>
          <Panel title="Or bring what you have">
            <ul className="list-disc space-y-1 pl-5 text-muted [&_code]:text-xs [&_code]:text-ink">
              <li>
                <code>kubectl get nodes</code> (plain, wide, JSON or YAML), or <code>kubectl describe nodes</code>
              </li>
              <li>
                <code>kubectl version</code> beside either, for the control plane
              </li>
              <li>
                A folder: an unpacked support bundle or must-gather, or <code>kubectl cluster-info dump</code>. Its logs
                never leave your browser
              </li>
              <li>A CSV that Skewboard exported</li>
            </ul>
            <p className="text-muted">
              Each file may be up to 256 MiB, gzipped or not. What is read is never written to disk, and only its link
              reaches it. It ends an hour after its last use, after a day at most, or sooner if the server restarts or
              newer imports need the room.
            </p>
          </Panel>
        </div>
      </div>
    </>
  );
}
