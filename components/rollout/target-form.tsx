import type { ReactNode } from "react";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";
import { useRolloutChange } from "./use-rollout-change";

export function TargetForm({ cluster, screen }: { cluster: string; screen: RolloutScreen }): ReactNode {
  const { mutate, error, isPending } = useRolloutChange(cluster);
  const { isTargetSet, verification } = screen;
  const target = verification.target ?? "";
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        mutate(["target", { target: String(new FormData(event.currentTarget).get("target")).trim() || target }]);
      }}
      className="flex min-w-0 flex-wrap items-center gap-2 print:hidden"
    >
      <label className="flex items-center gap-2 text-[13px] text-muted">
        Target
        <input
          key={`${cluster} ${isTargetSet && target}`}
          name="target"
          defaultValue={isTargetSet ? target : ""}
          placeholder={target || "such as 1.34"}
          spellCheck={false}
          autoComplete="off"
          className="control w-48 font-mono text-ink"
        />
      </label>
      <button type="submit" disabled={isPending} className={`control ${isTargetSet ? "button" : "primary"}`}>
        {isPending ? "Setting…" : "Set"}
      </button>
      {isTargetSet ? (
        <button type="button" disabled={isPending} onClick={() => mutate(["target", {}])} className="control button">
          Clear
        </button>
      ) : (
        <span className="text-xs text-muted">
          It follows the control plane. Set it before you start, which also takes a baseline.
        </span>
      )}
      {isTargetSet && !screen.isKept && (
        <span className="text-xs text-muted">This cluster has no history on disk, so a restart clears the target.</span>
      )}
      {error && (
        <p role="alert" data-tone="bad" className="basis-full text-[13px] text-tone wrap-anywhere">
          {error.message.replace(/^target: /, "")}
        </p>
      )}
    </form>
  );
}
