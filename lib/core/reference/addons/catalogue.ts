// Ranges come from each add-on's `source`, and ends of support from endoflife.date (MIT, see NOTICE).
// docs/new-minor.md says how to refresh them.
import type { AddonDefinition } from "./definition";
import { DELIVERY } from "./delivery";
import { NETWORKING } from "./networking";
import { OPERATORS } from "./operators";
import { SCALING } from "./scaling";
import { SECURITY } from "./security";
import { STORAGE } from "./storage";
import { TRAFFIC } from "./traffic";

export type Catalogue = readonly AddonDefinition[];

export const BUNDLED_ADDONS: Catalogue = [
  ...NETWORKING,
  ...SCALING,
  ...SECURITY,
  ...TRAFFIC,
  ...DELIVERY,
  ...STORAGE,
  ...OPERATORS,
];

/** The day on which all the add-on tables were last reviewed. Each add-on also has its own `asOf`. */
export const ADDONS_AS_OF = "2026-08-22";
