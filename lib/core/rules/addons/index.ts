import type { Rule } from "../rule";
import { addonCompat } from "./addon-compat";
import { addonEol } from "./addon-eol";
import { crdStoredVersion } from "./crd-stored-version";
import { knownVulnerability } from "./known-vulnerability";

export const ADDON_RULES: readonly Rule[] = [addonCompat, addonEol, crdStoredVersion, knownVulnerability];
