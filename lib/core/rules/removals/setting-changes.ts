// Looks up a component's flags and feature gates in the reference data, to find when each is locked or removed.
import type { ComponentSettings } from "@/lib/core/model/component-settings";
import {
  FEATURE_GATES,
  type FeatureGate,
  GATES_CONFIRMED_UP_TO,
  GATES_KNOWN_FROM,
} from "@/lib/core/reference/feature-gates";
import { KUBEADM, KUBEADM_GATE_REMOVALS } from "@/lib/core/reference/kubeadm-removals";
import { removalOfFlag } from "@/lib/core/reference/removed-flags";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";

/** What one release does to one setting. */
export interface SettingChange {
  /** A gate's name, a flag, or a configuration's apiVersion. */
  readonly setting: string;
  readonly at: Minor;
  readonly effect: "refused" | "may-be-refused" | "warns";
  /** Text to follow the setting's name in a sentence: "is removed in 1.32". */
  readonly description: string;
}

export function removal(setting: string, at: Minor, isConfirmed: boolean): SettingChange {
  const description = `is ${isConfirmed ? "" : "reported to be "}removed in ${formatMinor(at)}`;
  return { setting, at, effect: isConfirmed ? "refused" : "may-be-refused", description };
}

/** Every change to these settings, past or to come, for a component that is at `from` today. */
export function changesTo(component: string, { flags, gates }: ComponentSettings, from: Minor): SettingChange[] {
  const ofFlags = flags.flatMap((flag) => {
    const row = removalOfFlag(component, flag);
    return row ? removal(flag, row.removed, !row.unverified) : [];
  });
  const ofGates = Object.entries(gates).flatMap(([name, value]) =>
    component === KUBEADM ? changesToKubeadmGate(name) : changesToGate(name, value, from),
  );
  return [...ofFlags, ...ofGates];
}

function changesToKubeadmGate(name: string): SettingChange[] {
  const removed = KUBEADM_GATE_REMOVALS.get(name);
  return removed ? [removal(name, removed, false)] : [];
}

function changesToGate(setting: string, value: boolean, from: Minor): SettingChange[] {
  const gate = FEATURE_GATES.get(setting);
  if (!gate) {
    const description = `is gone by ${formatMinor(GATES_KNOWN_FROM)} at the latest`;
    return from < GATES_KNOWN_FROM ? [{ setting, at: from + 1, effect: "may-be-refused", description }] : [];
  }
  const { deprecated, locked, removed } = gate;
  const changes: SettingChange[] = [];
  if (locked) {
    const isConfirmed = locked.since <= GATES_CONFIRMED_UP_TO;
    changes.push({
      setting,
      at: locked.since,
      effect: value === locked.to ? "warns" : isConfirmed ? "refused" : "may-be-refused",
      description: `is ${isConfirmed ? "" : "reported to be "}locked to ${locked.to} from ${formatMinor(locked.since)}`,
    });
  }
  if (deprecated) {
    const description = `is deprecated from ${formatMinor(deprecated)}`;
    changes.push({ setting, at: deprecated, effect: "warns", description });
  }
  if (removed) changes.push(removal(setting, removed, removed <= GATES_CONFIRMED_UP_TO));
  return [...changes, ...unannouncedChanges(setting, value, gate, from)];
}

/** Upstream keeps a locked gate for this many minors, so that a release can emulate the ones before it. */
const MINORS_KEPT_LOCKED = 3;

/** The table may be incomplete beyond the confirmed releases, so report any change that upstream's policy allows. */
function unannouncedChanges(setting: string, value: boolean, gate: FeatureGate, from: Minor): SettingChange[] {
  const { deprecated, locked, removed } = gate;
  const doubt = (due: Minor, what: string): SettingChange[] => {
    const at = Math.max(due, from + 1, GATES_CONFIRMED_UP_TO + 1);
    const description = `${what} in ${formatMinor(at)}, whose list of gates is not confirmed yet`;
    const isAnnounced = removed !== undefined && removed <= at && (from < removed || removed <= GATES_CONFIRMED_UP_TO);
    return isAnnounced ? [] : [{ setting, at, effect: "may-be-refused", description }];
  };
  if (locked) return doubt(locked.since + MINORS_KEPT_LOCKED, "is locked, and may be removed");
  if (deprecated) return doubt(deprecated + 1, "is deprecated, and may be locked or removed");
  // A feature that graduates is locked to true.
  return value ? [] : doubt(from + 1, "is turned off, and may be locked to true");
}
