import { ChevronDown } from "lucide-react";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import { changeUrl, currentUrl, toggled, useUrl } from "@/components/data/url-state";
import { Menu } from "@/components/ui/menu";
import { listOf } from "@/lib/core/common/text";
import { ALL_POOLS } from "@/lib/core/model/roll";
import { formatTargetVersion, readTargetVersion } from "@/lib/core/versions/target-version";

/** Asks about a patch release. `current` is the control plane's minor. */
export function PatchField({ current }: { current: string }): ReactNode {
  const id = useId();
  const [text, setText] = useState("");
  const [fault, setFault] = useState<string | null>(null);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const version = readTargetVersion(text);
    if (version === null || version.patch === null) setFault(`Write it like ${current}.2.`);
    else if (version.minor < (readTargetVersion(current)?.minor ?? 0)) setFault(`Choose ${current} or later.`);
    else changeUrl({ target: formatTargetVersion(version) });
  };
  return (
    <form onSubmit={submit} className="flex flex-wrap items-center gap-x-1.5 print:hidden">
      <label htmlFor={id} className="text-ink">
        Patch release
      </label>
      <input
        id={id}
        value={text}
        placeholder={`${current}.…`}
        onChange={({ target }) => {
          setText(target.value);
          setFault(null);
        }}
        aria-invalid={fault !== null}
        aria-describedby={fault ? `${id}-fault` : undefined}
        spellCheck={false}
        autoCapitalize="none"
        className="control h-7 w-28 font-mono text-xs"
      />
      <button type="submit" className="control button h-7">
        Check
      </button>
      {fault && (
        <p id={`${id}-fault`} role="alert" data-tone="bad" className="text-xs text-tone">
          {fault}
        </p>
      )}
    </form>
  );
}

/** Chooses the pools that are to get a new image or OS. */
export function RollMenu({ pools }: { pools: readonly string[] }): ReactNode {
  const rolled = useUrl().getAll("roll");
  const everyPool = rolled.includes(ALL_POOLS);
  const choose = (roll: string[]): void =>
    // Choosing pools without a version asks for a roll alone. The default target, the next minor, would add an upgrade.
    changeUrl({ roll, target: currentUrl().get("target") ?? "current" });
  const face = rolled.length === 0 ? "Roll pools" : `Roll ${everyPool ? "every pool" : listOf(rolled, 2)}`;
  return (
    <Menu
      label="Pools to roll"
      className="h-7 max-w-full text-ink print:hidden"
      face={
        <>
          <span className="truncate">{face}</span>
          <ChevronDown size={14} aria-hidden className="shrink-0" />
        </>
      }
    >
      <p className="max-w-60 px-2 py-1 text-xs text-muted">Each of their nodes also gets a new image or OS.</p>
      <div className="max-h-72 overflow-y-auto">
        <Choice checked={everyPool} onChange={() => choose(everyPool ? [] : [ALL_POOLS])}>
          Every pool
        </Choice>
        {pools.map((pool) => (
          <Choice
            key={pool}
            checked={everyPool || rolled.includes(pool)}
            onChange={() => choose(everyPool ? pools.filter((each) => each !== pool) : toggled("roll", pool))}
          >
            {pool}
          </Choice>
        ))}
      </div>
    </Menu>
  );
}

interface ChoiceProps {
  checked: boolean;
  onChange(): void;
  children: ReactNode;
}

function Choice({ checked, onChange, children }: ChoiceProps): ReactNode {
  return (
    <label className="flex min-h-7 items-center gap-2 rounded px-2 text-ink wrap-anywhere hover:bg-raised">
      <input type="checkbox" checked={checked} onChange={onChange} />
      {children}
    </label>
  );
}
