import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { changeUrl, currentUrl, hrefOf, type UrlChanges, useUrl } from "@/components/data/url-state";
import { bodyOf, type ChosenFile } from "@/components/import/chosen-files";
import { Picker } from "@/components/import/picker";
import { Button } from "@/components/ui/button";
import { saveFile } from "@/components/ui/downloads";
import { Menu } from "@/components/ui/menu";
import { Notice, ProblemNotice } from "@/components/ui/notice";
import type { Readiness } from "@/lib/core/assess/schema";
import type { Problem } from "@/lib/core/common/problem";
import { capitalised, listOf } from "@/lib/core/common/text";
import type { Attached } from "@/lib/core/inventory/schema";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { mayBeManifest } from "@/lib/sources/manifests/file-names";
import type { AttachmentKind } from "@/lib/uploads/attachment";

/** The parameters that name uploaded files. A baseline may cover only one owner, so the owner is sent with it. */
export function attachmentsIn(url: URLSearchParams): UrlChanges {
  const baseline = url.get("baseline");
  return { manifests: url.getAll("manifests"), baseline, owner: (baseline && url.get("owner")) || null };
}

async function attach({ kind, files }: { kind: AttachmentKind; files: ChosenFile[] }): Promise<void> {
  const { body, manifestBytes } = bodyOf(files.filter(mayBeManifest));
  const url = hrefOf("/api/v1/attachments", { kind, manifest: String(manifestBytes) });
  const { name } = await request<Attached>(url, { method: "POST", body });
  changeUrl({ [kind]: kind === "manifests" ? [...currentUrl().getAll(kind), name] : name });
}

/** `readiness` is the whole cluster's, or null while the screen has no verdict that could be saved. */
export function AttachmentsMenu({ readiness }: { readiness: Readiness | null }): ReactNode {
  const url = useUrl();
  const { mutate, isPending, error } = useMutation<void, Problem, Parameters<typeof attach>[0]>({ mutationFn: attach });
  const picking = (kind: AttachmentKind) => ({
    disabled: isPending,
    onPick: (files: ChosenFile[]) => mutate({ kind, files }),
  });
  const attached = [url.has("manifests") ? "manifests" : [], url.has("baseline") ? "a baseline" : []].flat();
  return (
    <Menu label="Manifests and baseline" face={attached.length > 0 ? `With ${listOf(attached)}` : "Attach files"}>
      <div className="w-80 max-w-full space-y-3 p-1.5">
        <Choice
          kind="manifests"
          purpose="Also judge rendered manifests, or the output of helm get manifest. Secrets in them are not kept."
        >
          <Picker picks="files" {...picking("manifests")} />
          <Picker picks="folder" {...picking("manifests")} />
        </Choice>
        <Choice kind="baseline" purpose="Mark what is new since a saved check, or since skewboard check -o json.">
          <Picker picks="file" {...picking("baseline")} />
          <Button icon={Download} disabled={!readiness} onClick={() => readiness && saveAsBaseline(readiness)}>
            Save this check
          </Button>
        </Choice>
        {isPending && <Notice tone="neutral">Reading…</Notice>}
        <ProblemNotice problem={error} />
      </div>
    </Menu>
  );
}

function saveAsBaseline(readiness: Readiness): void {
  const results = [{ ...readiness, cluster: publicName(readiness.cluster) }];
  const name = `skewboard-${readiness.label}-${readiness.asOf}.json`;
  saveFile(name, "application/json", JSON.stringify({ results }, null, 2));
}

function Choice({
  kind,
  purpose,
  children,
}: {
  kind: AttachmentKind;
  purpose: string;
  children: ReactNode;
}): ReactNode {
  const title = capitalised(kind);
  return (
    <section aria-label={title}>
      <div className="flex justify-between">
        <span className="font-semibold">{title}</span>
        {useUrl().has(kind) && (
          <Button look="link" onClick={() => changeUrl({ [kind]: null })}>
            Remove
          </Button>
        )}
      </div>
      <p className="mb-1.5 text-xs text-muted">{purpose}</p>
      <div className="flex flex-wrap gap-2">{children}</div>
    </section>
  );
}
