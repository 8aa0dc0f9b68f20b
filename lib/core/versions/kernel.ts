import { interned } from "@/lib/core/common/interned";
import { leadingTriple, type Version, versionOf } from "./version";

export interface KernelVersion extends Version {
  /** The build number that a Windows node reports as its kernel version. On Windows, `version` is null. */
  readonly windowsBuild: number | null;
}

export const parseKernelVersion: (raw: string) => KernelVersion = interned((raw) => {
  const windows = /^10\.0[. ](\d{5})\b/.exec(raw.trim());
  return windows
    ? { ...versionOf(raw, null), windowsBuild: Number(windows[1]) }
    : { ...versionOf(raw, leadingTriple(raw)), windowsBuild: null };
});
