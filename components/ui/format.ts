import { formatMinor, type Minor } from "@/lib/versions/kubernetes";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

export function formatClock(time: number | string): string {
  return clock.format(new Date(time));
}

export function minorLabel(minor: Minor | null): string {
  return minor === null ? "?" : formatMinor(minor);
}
