import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";

// Made when first needed, since Intl is slow to start.
let clock: Intl.DateTimeFormat | undefined;

export function formatClock(time: number | string): string {
  clock ??= new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
  return clock.format(new Date(time));
}

export function minorLabel(minor: Minor | null): string {
  return minor === null ? "other" : formatMinor(minor);
}

/** "2026-11-01 14:30 UTC". History is asked in UTC, so it answers in UTC too. */
export function formatInstant(time: number | string): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}
