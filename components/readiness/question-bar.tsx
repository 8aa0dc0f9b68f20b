import type { ReactNode } from "react";
import { changeUrl, currentUrl, useUrl } from "@/components/data/url-state";
import { Button } from "@/components/ui/button";
import { Form, optionsOf, UrlSelect, UrlSwitch } from "@/components/ui/fields";
import { Menu } from "@/components/ui/menu";
import { RollMenu } from "@/components/ui/roll-menu";
import { ownersIn } from "@/lib/core/assess/for-owner";
import { Problem } from "@/lib/core/common/problem";
import { formatTargetVersion, readTargetVersion } from "@/lib/core/versions/target-version";
import type { ReadinessScreen } from "@/lib/server/screens/readiness-screen";
import { AttachmentsMenu } from "./attachments";

interface QuestionBarProps {
  screen: ReadinessScreen;
  /** Whether the verdict on screen is valid, so that it may be saved as a baseline. */
  stands: boolean;
  children: ReactNode;
}

/** The controls for all that `skewboard check` can be asked, besides the target minor. */
export function QuestionBar({ screen: { readiness, rollable }, stands, children }: QuestionBarProps): ReactNode {
  const url = useUrl();
  // A link can name an owner who has no finding here.
  const owners = ownersIn([
    ...readiness.findings,
    ...readiness.waived,
    { owners: url.getAll("owner").filter(Boolean) },
  ]);
  const changeRoll = (update: (roll: string[]) => string[]): void =>
    // Choosing pools without a version asks for a roll alone. The default target, the next minor, would add an upgrade.
    changeUrl({ roll: update(currentUrl().getAll("roll")), target: currentUrl().get("target") ?? "current" });
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 text-[13px] text-muted">
      {owners.length > 0 && <UrlSelect label="Owner" name="owner" options={{ "": "All", ...optionsOf(owners) }} />}
      {readiness.current && <PatchForm current={readiness.current} />}
      <RollMenu pools={rollable} roll={url.getAll("roll")} onChange={changeRoll} />
      <AttachmentsMenu readiness={stands ? readiness : null} />
      <UrlSwitch
        name="nodesOnly"
        title="Skips the rules that need more than nodes, such as those about pods and drains"
      >
        Nodes only
      </UrlSwitch>
      <UrlSwitch
        name="requireAll"
        title="Makes the verdict unknown if any rule lacks evidence, even one that only warns"
      >
        Require every check
      </UrlSwitch>
      {children}
    </div>
  );
}

/** `current` is the control plane's minor. */
function PatchForm({ current }: { current: string }): ReactNode {
  const check = (text: string): void => {
    const version = readTargetVersion(text);
    if (version === null || version.patch === null) throw new Problem("bad-target", `Write it like ${current}.2.`);
    if (version.minor < (readTargetVersion(current)?.minor ?? 0))
      throw new Problem("bad-target", `Choose ${current} or later.`);
    changeUrl({ target: formatTargetVersion(version) });
  };
  return (
    <Menu label="Check a patch release" face="Patch release">
      <Form onSubmit={({ patch = "" }) => check(patch)} className="flex w-56 flex-wrap gap-1.5">
        <input
          name="patch"
          aria-label="Version"
          placeholder={`${current}.…`}
          spellCheck={false}
          className="control w-0 flex-1 font-mono"
        />
        <Button type="submit">Check</Button>
      </Form>
    </Menu>
  );
}
