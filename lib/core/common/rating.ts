/** How bad an advisory is, worst first. The page sorts by these, and must not load the reference data for them. */
export const RATINGS = ["critical", "high", "medium", "low"] as const;
export type Rating = (typeof RATINGS)[number];
