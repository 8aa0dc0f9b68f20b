import { oncePer } from "@/lib/core/common/collections";
import { DAY_MS } from "@/lib/core/common/durations";
import { compareText, matchesWildcards } from "@/lib/core/common/text";
import type { Traits } from "@/lib/core/model/traits";
import { parseKernelVersion } from "@/lib/core/versions/kernel";
import { compareKernelBuilds } from "@/lib/core/versions/kernel-build";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { type OsImage, parseOsImage } from "@/lib/core/versions/os";
import { parseRuntimeVersion } from "@/lib/core/versions/runtime";
import {
  type Comparison,
  type Condition,
  isEquality,
  isPlainVersion,
  mentions,
  type Operator,
  type Truth,
} from "./condition";
import type { NodeFacts } from "./facts";

/** Whether a node meets the condition. The result is null only if it depends on a comparison that cannot be made. */
export function truthOf(condition: Condition, facts: NodeFacts): Truth {
  const remembered = rememberedFor(condition);
  const known = remembered?.get(facts.traits);
  if (known?.today === facts.today) return known.truth;
  const truth = anyOf(condition.map((all) => allOf(all.map((each) => compare(each, facts, condition)))));
  remembered?.set(facts.traits, { today: facts.today, truth });
  return truth;
}

/**
 * Caches the answer for each set of traits, since every standard and advisory is tried on every node at each change.
 * Null for a condition that depends on more than traits.
 */
const rememberedFor = oncePer((condition: Condition) =>
  mentions(condition, "kubeProxy", "age", "advisory") ? null : new WeakMap<Traits, { today: string; truth: Truth }>(),
);

export function allOf(truths: readonly Truth[]): Truth {
  if (truths.includes(false)) return false;
  return truths.includes(null) ? null : true;
}

export function anyOf(truths: readonly Truth[]): Truth {
  if (truths.includes(true)) return true;
  return truths.includes(null) ? null : false;
}

const HOLDS: Record<Operator, (difference: number) => boolean> = {
  "<": (difference) => difference < 0,
  "<=": (difference) => difference <= 0,
  ">": (difference) => difference > 0,
  ">=": (difference) => difference >= 0,
  "=": (difference) => difference === 0,
  "!=": (difference) => difference !== 0,
};

function compare({ subject, operator, value }: Comparison, facts: NodeFacts, condition: Condition): Truth {
  const { traits, kubeProxy, today } = facts;
  const by = (difference: number | null): Truth => (difference === null ? null : HOLDS[operator](difference));
  const byMatch = (matches: Truth): Truth => by(matches === null ? null : Number(!matches));
  const byAge = (since: string | null | undefined): Truth =>
    by(since ? (Date.parse(today) - Date.parse(since.slice(0, 10))) / DAY_MS - Number.parseInt(value, 10) : null);
  // A virtual node's versions are made up.
  if (traits.virtual && subject !== "age") return null;

  switch (subject) {
    case "kubelet":
      return by(versionAgainst(parseKubernetesVersion(traits.kubelet).parts, value));
    case "kubeProxy":
      if (kubeProxy.source === "none") return false;
      return by(versionAgainst(kubeProxy.source === "node-info" ? null : kubeProxy.version.parts, value));
    case "kernel":
      if (isPlainVersion(value)) return by(versionAgainst(parseKernelVersion(traits.kernel).parts, value));
      // Builds of different kernel streams cannot be compared. If the condition also names the node's own stream, that
      // comparison decides and this one counts as "not equal".
      return (
        by(compareKernelBuilds(traits.kernel, value)) ??
        (namesStream(condition, traits.kernel) ? operator === "!=" : null)
      );
    case "containerd":
    case "cri-o":
    case "docker": {
      const { name, parts } = parseRuntimeVersion(traits.runtime);
      return name === subject || name === null ? by(versionAgainst(parts, value)) : false;
    }
    case "os": {
      if (isEquality(operator)) return byMatch(matchesPattern(traits.os, value));
      const [own, given] = [parseOsImage(traits.os), parseOsImage(value)];
      return own.name === given.name || isUnreported(traits.os) ? by(releaseAgainst(own, given)) : false;
    }
    case "nodeImage":
      return byMatch(matchesPattern(traits.nodeImage, value));
    case "imageDate":
      return by(traits.imageDate ? compareText(traits.imageDate, value) : null);
    case "imageAge":
      return byAge(traits.imageDate);
    case "age":
      return byAge(facts.createdAt);
    case "advisory":
      return byMatch(facts.isExposedTo?.(value) ?? null);
  }
}

export function namesStream(condition: Condition, kernel: string): boolean {
  return condition
    .flat()
    .some(({ subject, value }) => subject === "kernel" && compareKernelBuilds(kernel, value) !== null);
}

/**
 * Only as many numbers are compared as are given, so 1.33.9 equals 1.33. Null if the node's version has too few numbers
 * to decide.
 */
function versionAgainst(own: readonly number[] | null, given: string): number | null {
  for (const [index, number] of given.split(".").entries()) {
    const shown = own?.[index];
    if (shown !== Number(number)) return shown === undefined ? null : shown - Number(number);
  }
  return 0;
}

function releaseAgainst(own: OsImage, given: OsImage): number | null {
  if (!own.version || !given.version || numberingOf(own) !== numberingOf(given)) return null;
  return versionAgainst(own.version.split(".").map(Number), given.version);
}

/**
 * Two systems have two numbering schemes each: Bottlerocket has 1.50.0 and 2025.7.18, and RHEL CoreOS has 9.6 and
 * 418.94.
 */
function numberingOf({ name, version }: OsImage): "long" | "usual" {
  return (name === "Bottlerocket" || name === "RHEL CoreOS") && Number.parseInt(version ?? "", 10) >= 40
    ? "long"
    : "usual";
}

function isUnreported(text: string): boolean {
  return text === "" || text === "<unknown>";
}

/** Ignores case. Null if the node does not report the text. */
export function matchesPattern(text: string, pattern: string): Truth {
  return isUnreported(text) ? null : matchesWildcards(text.toLowerCase(), pattern.toLowerCase());
}
