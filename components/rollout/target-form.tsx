import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/api";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/fields";
import { ProblemText } from "@/components/ui/notice";
import { RollMenu } from "@/components/ui/roll-menu";
import { formatInstant } from "@/lib/core/history/time";
import type { RolloutScreen } from "@/lib/server/screens/rollout-screen";

/** Give this component a `key` that changes with the saved target, so that the form resets to it. */
export function TargetForm({ cluster, screen }: { cluster: string; screen: RolloutScreen }): ReactNode {
  const { mutate, error, isPending } = useAction();
  const { set, verification, poolNames } = screen;
  const [typed, setTyped] = useState(set.target ?? "");
  const [roll, setRoll] = useState(set.roll);
  const [question, setQuestion] = useState<"set" | "clear" | null>(null);
  const isSet = set.target !== null || set.roll.length > 0;
  const placeholder = roll.length > 0 ? "" : (verification.target ?? "");

  const send = (what: "keep" | "retake" | "clear"): void => {
    const asked = { target: typed.trim() || placeholder || null, roll, retake: what === "retake" ? "1" : null };
    mutate(["rollout-target", what === "clear" ? { cluster } : { cluster, ...asked }]);
    setQuestion(null);
  };
  return (
    <Form
      onSubmit={() => (set.baselineAt ? setQuestion("set") : send("keep"))}
      className="flex min-w-0 flex-1 basis-96 flex-wrap items-center gap-2 print:hidden"
    >
      <label className="flex items-center gap-2 text-[13px] text-muted">
        Target
        <input
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          placeholder={roll.length > 0 ? "any version" : placeholder || "such as 1.34"}
          spellCheck={false}
          autoComplete="off"
          className="control w-32 sm:w-44 font-mono text-ink"
        />
      </label>
      <RollMenu pools={poolNames} roll={roll} onChange={setRoll} />
      <Button type="submit" look={isSet ? "plain" : "primary"} disabled={isPending}>
        {isPending ? "Setting…" : "Set"}
      </Button>
      {(isSet || set.baselineAt) && <Button onClick={() => setQuestion("clear")}>Clear</Button>}
      <span className="text-xs text-muted">
        {!isSet && "Set these before you start the upgrade. Doing so also saves a baseline to compare with."}
        {isSet && !screen.isKept && "This cluster has no history on disk, so a restart clears the target."}
      </span>
      {question && set.baselineAt && (
        <fieldset aria-label="Baseline" className="card flex basis-full flex-wrap items-center gap-2 p-2.5 text-[13px]">
          <p role="alert" className="basis-full">
            {question === "set"
              ? `There is a baseline of ${formatInstant(set.baselineAt)}. Keep it if this is still the same upgrade or roll.`
              : `Clear the target and the baseline of ${formatInstant(set.baselineAt)} for everyone?`}{" "}
            <span className="text-muted">An earlier baseline can be restored under Before and after.</span>
          </p>
          {question === "set" && <Button onClick={() => send("keep")}>Keep the baseline</Button>}
          {question === "set" && <Button onClick={() => send("retake")}>Start with a new one</Button>}
          {question === "clear" && <Button onClick={() => send("clear")}>Clear both</Button>}
          <Button onClick={() => setQuestion(null)}>Cancel</Button>
        </fieldset>
      )}
      <ProblemText problem={error && { ...error, message: error.message.replace(/^target: /, "") }} />
    </Form>
  );
}
