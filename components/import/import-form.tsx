import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Form } from "@/components/ui/fields";
import type { ChosenFile } from "./chosen-files";
import { Picker } from "./picker";
import { EMPTY_DRAFT, useUpload } from "./upload";

const EXAMPLE = `$ kubectl get nodes -o wide
NAME     STATUS   ROLES    AGE   VERSION   ...
node-1   Ready    <none>   45d   v1.34.3   ...`;

/** `target` is the import to add to, or null for a new one. */
export function ImportForm({ target }: { target: string | null }): ReactNode {
  const { progress, draftOf, edit, send } = useUpload();
  const { paste, controlPlane, complete } = draftOf(target);
  const busy = progress !== null;
  const choose = (files: ChosenFile[]): void => send(target, files);

  return (
    <Form onSubmit={() => send(target, [])} className="card grid grid-cols-1 gap-3 p-3.5 text-[13px]">
      <div className="-mb-1 flex justify-between">
        <label htmlFor="paste" className="font-semibold">
          Paste
        </label>
        {(paste || controlPlane || complete) && (
          <Button look="link" onClick={() => edit(target, EMPTY_DRAFT)}>
            Clear
          </Button>
        )}
      </div>
      <textarea
        id="paste"
        value={paste}
        onChange={(event) => edit(target, { paste: event.target.value })}
        // When adding to an import, the user may only declare it complete or give its version, so no text is needed.
        required={target === null || !(complete || controlPlane)}
        rows={17}
        wrap="off"
        spellCheck={false}
        autoComplete="off"
        placeholder={EXAMPLE}
        className="w-full max-sm:h-44 rounded-md border border-edge bg-page p-2.5 font-mono text-xs"
      />
      <label className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        Control plane, if the output lacks it
        <input
          value={controlPlane}
          onChange={(event) => edit(target, { controlPlane: event.target.value })}
          placeholder="such as 1.34"
          className="control w-36"
        />
      </label>
      <Checkbox checked={complete} onChange={(checked) => edit(target, { complete: checked })}>
        <span>
          These are full lists, from all namespaces and with no filter
          <span className="block text-muted">Otherwise only what the collect script saved counts as complete.</span>
        </span>
      </Checkbox>
      <div className="flex flex-wrap gap-2 border-t border-edge pt-3">
        <Picker picks="files" disabled={busy} onPick={choose} />
        <Picker picks="folder" disabled={busy} onPick={choose} />
        <button type="submit" disabled={busy} className="control primary sm:ml-auto">
          {target === null ? "Read the paste" : "Add to the import"}
        </button>
      </div>
      {busy && (
        <label className="flex items-center gap-3 text-muted">
          Reading… {Math.floor(progress * 100)}%
          <progress value={progress} className="flex-1" />
        </label>
      )}
    </Form>
  );
}
