import type { NewFinding } from "@/lib/core/model/finding";
import { kubernetesSupport, newestMinorIn } from "@/lib/core/model/support";
import { UPSTREAM_CALENDAR } from "@/lib/core/reference/calendars";
import { REVIEWED_UP_TO } from "@/lib/core/reference/release-notes";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { NO_TARGET } from "../nodes/node-limits";
import type { Rule } from "../rule";
import { unchecked } from "../rule";

export const releaseUnknown: Rule<never> = {
  id: "release-unknown",
  title: "Release not known",
  summary: "A target newer than the rules have been reviewed for, or than the provider's calendar.",
  source: "https://kubernetes.io/releases/",
  needs: [],
  severities: ["confirm"],
  flagsNodes: false,
  check({ cluster: { platform, controlPlane }, target, lifecycle }) {
    if (target === null) return unchecked(NO_TARGET);
    const current = controlPlane?.oldest ?? 0;
    const minor = formatMinor(target);
    const common = { severity: "confirm", nodes: [], blocks: "control-plane" } as const;
    const firstHopPast = (last: Minor): Minor => Math.min(target, Math.max(last, current) + 1);
    const findings: NewFinding[] = [];

    if (target > REVIEWED_UP_TO) {
      findings.push({
        ...common,
        subject: minor,
        action: `read the release notes of ${minor}, for which Skewboard's rules are not reviewed`,
        at: firstHopPast(REVIEWED_UP_TO),
        message: `The rules are reviewed up to ${formatMinor(REVIEWED_UP_TO)}, so what ${minor} removes or refuses is not known. Newer support dates do not change that.`,
        fix: "Use a newer Skewboard, or read the release notes and waive this.",
      });
    }

    const { calendar } = platform;
    const newestOffered = newestMinorIn(lifecycle, calendar);
    // If the cluster already runs the target, the provider evidently offers it.
    if (calendar !== UPSTREAM_CALENDAR && target > newestOffered && target > (controlPlane?.newest ?? 0)) {
      const release = kubernetesSupport(lifecycle, platform, target).title;
      findings.push({
        ...common,
        subject: release,
        title: "Not known to be offered",
        action: `confirm ${release}, which is not known to be offered`,
        at: firstHopPast(newestOffered),
        message: `${calendar.title}'s calendar, as of ${lifecycle.asOf}, stops at Kubernetes ${formatMinor(newestOffered)}, so ${minor} is not known to be offered.`,
        fix: "Refresh the calendar with skewboard lifecycle update. Or ask the provider which versions this cluster can go to, and waive this.",
        commands: ["skewboard lifecycle update"],
        source: `https://endoflife.date/${calendar.product}`,
      });
    }
    return { findings };
  },
};
