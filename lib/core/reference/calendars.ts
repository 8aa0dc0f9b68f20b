// Which calendar of support dates, and which cycle in it, a Kubernetes minor or an OS image belongs to.
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import type { OsImage, OsName } from "@/lib/core/versions/os";
import { KUBERNETES_RELEASES } from "./support-dates";
import type { Release } from "./types";

/** The support dates of Kubernetes itself, or of one provider's releases of it. */
export interface Calendar {
  /** The product's name in the URLs of endoflife.date. */
  readonly product: string;
  readonly title: string;
  /** The dates that are bundled. */
  readonly releases: readonly Release[];
  /** The provider's releases that run this Kubernetes minor. There is nearly always exactly one. */
  cyclesOf(minor: Minor): string[];
}

/** A provider's dates for its node images, by `osTitle`. endoflife.date does not publish these. */
export interface ImageCalendar {
  readonly product: string;
  readonly source: string;
  readonly releases: readonly Release[];
}

/** For a calendar whose releases are named after Kubernetes' own. */
export function sameAsMinor(minor: Minor): string[] {
  return [formatMinor(minor)];
}

export const UPSTREAM_CALENDAR: Calendar = {
  product: "kubernetes",
  title: "Kubernetes",
  releases: KUBERNETES_RELEASES,
  cyclesOf: sameAsMinor,
};

export const OS_PRODUCTS: Partial<Record<OsName, string>> = {
  Ubuntu: "ubuntu",
  Debian: "debian",
  RHEL: "rhel",
  "Rocky Linux": "rocky-linux",
  AlmaLinux: "almalinux",
  CentOS: "centos",
  "CentOS Stream": "centos-stream",
  "Oracle Linux": "oracle-linux",
  "Amazon Linux": "amazon-linux",
  SLES: "sles",
  "Windows Server": "windows-server",
};

/** "22.04" of Ubuntu 22.04.4, "9" of RHEL 9.3. */
export function osCycle({ raw, name, version }: OsImage): string | null {
  // Until 3.0, Azure Linux called itself Mariner and gave no number.
  if (name === "Azure Linux" && version === null && /mariner/i.test(raw)) return "2.0";
  if (name === null || version === null) return null;
  const byMajor = name in OS_PRODUCTS && name !== "Ubuntu" && name !== "SLES";
  return version.split(".", byMajor ? 1 : 2).join(".");
}

/** "Ubuntu 22.04": the name is the same for every patch release, so that a waiver can name it. */
export function osTitle(os: OsImage): string {
  if (os.name === null) return os.raw.trim() || "Unknown OS";
  const cycle = osCycle(os);
  return cycle === null ? os.name : `${os.name} ${cycle}`;
}
