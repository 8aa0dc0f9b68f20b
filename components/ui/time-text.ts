// Converts between a time as the routes take it and the two inputs that show it.
import { isoOf, momentOf } from "@/lib/core/history/time";

/** Both parts are in UTC. `time` is empty for a plain date, and both are empty for text that is not a time. */
export function dayAndTimeIn(text: string): { day: string; time: string } {
  const moment = momentOf(text, Date.now());
  if (!moment) return { day: "", time: "" };
  const iso = isoOf(moment.earliest);
  return { day: iso.slice(0, 10), time: text.trim() === iso.slice(0, 10) ? "" : iso.slice(11, 16) };
}

export function timeText(day: string, time: string): string {
  return time ? `${day}T${time}Z` : day;
}
