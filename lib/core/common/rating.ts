/**
 * How bad an advisory is, worst first. Kept apart from the advisories, so that the browser can sort by rating without
 * loading them.
 */
export const RATINGS = ["critical", "high", "medium", "low"] as const;
export type Rating = (typeof RATINGS)[number];
