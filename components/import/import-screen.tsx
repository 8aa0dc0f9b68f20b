"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { hrefOf, useUrl } from "@/components/data/url-state";
import { UnreadableBanner } from "@/components/shell/unreadable-banner";
import { Commands } from "@/components/ui/commands";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { ImportForm } from "./import-form";
import { useUpload } from "./upload";

export function ImportScreen({ collectCommand }: { collectCommand: string }): ReactNode {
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
      <UnreadableBanner onScreen={[]} />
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
              This saves all that the rules need in one file. It reads no Secrets, but pods' environment values are in
              it, so treat it as private.
            </p>
            <Commands lines={[collectCommand]} label="the command that collects everything" />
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
