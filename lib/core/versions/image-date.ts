import type { OsImage, OsName } from "./os";

/**
 * Finds the build date in the OS version, for the systems that put one there. Each pattern captures the year, month and
 * day.
 */
const IN_OS_RELEASE: Partial<Record<OsName, RegExp>> = {
  "Amazon Linux": /^\d+\.\d+\.(20\d\d)(\d\d)(\d\d)$/,
  "RHEL CoreOS": /^\d+\.\d+\.(20\d\d)(\d\d)(\d\d)/,
  "CentOS Stream CoreOS": /^\d+\.\d+\.(20\d\d)(\d\d)(\d\d)/,
  "Fedora CoreOS": /^\d+\.(20\d\d)(\d\d)(\d\d)\./,
  // Only the images of EKS Auto Mode are numbered by date.
  Bottlerocket: /^(20\d\d)\.(\d\d?)\.(\d\d?)$/,
};

/**
 * Patterns for the end of an AKS image's name. A security patch appends its own date, so the last date is the one that
 * counts.
 */
const IN_IMAGE_NAME: readonly RegExp[] = [
  /-(20\d\d)\.(\d\d)\.(\d\d)$/,
  /-(20\d\d)(\d\d)\.(\d\d)\.\d+$/,
  /-\d{5}\.\d+\.(\d\d)(\d\d)(\d\d)$/,
];

/** The build date of a node's image, as YYYY-MM-DD. Null for most images, since their names hold no date. */
export function imageDateOf(os: OsImage, nodeImage: string | null): string | null {
  const [, year, month = "", day = ""] =
    IN_IMAGE_NAME.map((pattern) => pattern.exec(nodeImage ?? "")).find(Boolean) ??
    (os.name && IN_OS_RELEASE[os.name]?.exec(os.version ?? "")) ??
    [];
  if (!year) return null;
  const date = `${year.padStart(4, "20")}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return isDay(date) ? date : null;
}

/**
 * Whether the text is a real day, as YYYY-MM-DD. It is compared after parsing, since `Date` reads 30 February as a day
 * in March.
 */
export function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}
