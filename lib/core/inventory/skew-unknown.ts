/**
 * The start of the notice that the control plane's version is missing. The page replaces it with a prompt for that
 * version.
 */
export const SKEW_UNKNOWN = "Skew is unknown.";
