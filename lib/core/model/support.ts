import { least } from "@/lib/core/common/collections";
import { DAY_MS } from "@/lib/core/common/durations";
import { compareText } from "@/lib/core/common/text";
import type { Calendar } from "@/lib/core/reference/calendars";
import { OS_PRODUCTS, osCycle, osTitle } from "@/lib/core/reference/calendars";
import { enterpriseLinuxMinor } from "@/lib/core/reference/enterprise-linux";
import type { Day, Lifecycle, Release } from "@/lib/core/reference/types";
import { formatMinor, type Minor, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { compareNatural } from "@/lib/core/versions/version";
import type { ClusterNode } from "./node";
import type { Platform } from "./platform";

/** The support dates of one thing that a cluster runs: a Kubernetes minor, an OS or a runtime. */
export interface Support {
  /** "EKS 1.33", "Ubuntu 22.04", "containerd 1.7". */
  readonly title: string;
  /** Null when no date is known. */
  readonly release: Release | null;
  /** The version is older than every release with a known date, so its support must have ended. */
  readonly predatesDates?: boolean;
  readonly source: string | null;
  /** The user pays for extended support, so `release.extendedEnd` applies if it is known. */
  readonly extended?: boolean;
}

export type SupportState = "supported" | "ending" | "ended" | "unknown";

const ENDING_DAYS = 90;
const STALE_DAYS = 183;

function daysBetween(from: Day, to: Day): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS;
}

function knownMinors(lifecycle: Lifecycle): Minor[] {
  return (lifecycle.products.kubernetes ?? []).flatMap(({ cycle }) => parseKubernetesVersion(cycle).minor ?? []);
}

export function newestMinor(lifecycle: Lifecycle): Minor {
  return Math.max(...knownMinors(lifecycle));
}

/** The newest minor that a provider's calendar lists. */
export function newestMinorIn(lifecycle: Lifecycle, { product, cyclesOf }: Calendar): Minor {
  const listed = new Set(lifecycle.products[product]?.map(({ cycle }) => cycle));
  let minor = newestMinor(lifecycle);
  while (minor > 0 && !cyclesOf(minor).some((cycle) => listed.has(cycle))) minor--;
  return minor;
}

function lookUp(lifecycle: Lifecycle, title: string, product: string | undefined, cycle: string | null): Support {
  const releases = (product && lifecycle.products[product]) || [];
  const release = releases.find((each) => each.cycle === cycle);
  const source = `https://endoflife.date/${product}`;
  if (release?.end) return { title, release, source };
  const isOlder = (each: Release): boolean => cycle !== null && compareNatural(cycle, each.cycle) < 0;
  return releases.length > 0 && releases.every(isOlder)
    ? { title, release: null, source, predatesDates: true }
    : { title, release: null, source: null };
}

/**
 * The support dates of a minor. A provider's own calendar is used if it has one, since its dates differ from
 * upstream's.
 */
export function kubernetesSupport(lifecycle: Lifecycle, platform: Platform, minor: Minor): Support {
  const { product, title, cyclesOf } = platform.calendar;
  const cycles = cyclesOf(minor);
  const supports = cycles.map((cycle) => lookUp(lifecycle, `${title} ${cycles.join(" or ")}`, product, cycle));
  // Two of a provider's releases can run the same minor. To be safe, use the dates of the one that ends first.
  const endOf = ({ release }: Support): string => release?.end ?? "unknown";
  return least(supports, (a, b) => compareText(endOf(a), endOf(b))) ?? { title, release: null, source: null };
}

export function osSupport(lifecycle: Lifecycle, { os, platformHint }: ClusterNode): Support {
  const title = osTitle(os);
  const images = platformHint?.imageCalendar;
  if (images) {
    const image = lookUp(lifecycle, title, images.product, title);
    if (image.release) return { ...image, source: images.source };
  }
  const support = lookUp(lifecycle, title, os.name ? OS_PRODUCTS[os.name] : undefined, osCycle(os));
  const minor = enterpriseLinuxMinor(os);
  if (minor) return { ...support, title: `${os.name} ${minor.cycle}`, release: minor };
  const { release } = support;
  // What endoflife.date lists as Debian's extended support is Debian LTS, which is free and needs no opting in.
  return os.name === "Debian" && release?.extendedEnd
    ? { ...support, release: { ...release, end: release.extendedEnd, extendedEnd: null } }
    : support;
}

export function runtimeSupport(lifecycle: Lifecycle, { runtime }: ClusterNode): Support {
  const cycle = runtime.parts?.slice(0, 2).join(".") ?? null;
  const title = [runtime.name ?? "Unknown runtime", cycle].filter(Boolean).join(" ");
  // CRI-O 1.x is released for Kubernetes 1.x, and ends with it.
  if (runtime.name === "cri-o") return lookUp(lifecycle, title, "kubernetes", cycle);
  return lookUp(lifecycle, title, runtime.name === "containerd" ? "containerd" : undefined, cycle);
}

export function supportState(release: Release | null, today: Day): SupportState {
  if (!release?.end) return "unknown";
  if (release.end < today) return "ended";
  return daysBetween(today, release.end) <= ENDING_DAYS ? "ending" : "supported";
}

export function stateOfSupport({ release, predatesDates, extended }: Support, today: Day): SupportState {
  if (predatesDates) return "ended";
  return supportState(extended && release?.extendedEnd ? { ...release, end: release.extendedEnd } : release, today);
}

/** Warnings that the support dates are old, or do not reach the minors that the user runs or targets. */
export function lifecycleNotices(lifecycle: Lifecycle, today: Day, minors: readonly Minor[]): string[] {
  const refresh = "Run `skewboard lifecycle update` to refresh them.";
  const newest = newestMinor(lifecycle);
  const highest = minors.reduce((a, b) => Math.max(a, b), newest);
  const notices: string[] = [];
  if (daysBetween(lifecycle.asOf, today) > STALE_DAYS) {
    notices.push(`The support dates are from ${lifecycle.asOf}, over six months ago. ${refresh}`);
  }
  if (highest > newest) {
    notices.push(
      `Kubernetes ${formatMinor(highest)} is newer than the support dates, which stop at ${formatMinor(newest)}. Skew is still judged. ${refresh}`,
    );
  }
  return notices;
}
