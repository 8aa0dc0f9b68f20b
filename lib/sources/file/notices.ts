import { plural } from "@/lib/core/common/text";
import { describePlace, type Place } from "./refusals";

const MOST_NOTICES = 20;

/** Where something was first seen, and how many more times. */
export interface Places {
  readonly first: Place;
  more: number;
}

/** The notices about a read, keyed by their text, so that a repeated notice is shown once. */
export type Notices = Map<string, Places>;

export function tally<Key>(seen: Map<Key, Places>, key: Key, { file, number }: Place): void {
  const earlier = seen.get(key);
  if (earlier) earlier.more++;
  else seen.set(key, { first: { file, number }, more: 0 });
}

export function addNotice(notices: Notices, place: Place, text: string): void {
  const hasRoom = notices.has(text) || notices.size < MOST_NOTICES;
  tally(notices, hasRoom ? text : "more notices are left out.", place);
}

export function listNotices(notices: Notices): string[] {
  return [...notices].map(([text, places]) => `${describePlaces(places)}: ${text}`);
}

export function describePlaces({ first, more }: Places): string {
  return describePlace(first) + (more > 0 ? ` (and ${plural(more, "other place")})` : "");
}
