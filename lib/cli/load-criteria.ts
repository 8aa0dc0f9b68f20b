import { existsSync } from "node:fs";
import type { Criteria } from "@/lib/core/assess/criteria";
import { catalogueWith } from "@/lib/core/reference/addons/declared";
import { loadLifecycle } from "@/lib/storage/lifecycle/store";
import type { Settings } from "@/lib/storage/settings";
import type { SharedOptions } from "./options";

const DEFAULT_SETTINGS_FILE = "skewboard.yaml";
const NO_SETTINGS: Settings = {
  poolLabels: [],
  poolOrder: [],
  ownerLabels: [],
  skip: [],
  waivers: [],
  addons: [],
  clusters: [],
  standards: [],
  advisories: [],
  patchWithinDays: {},
};

export function today(): string {
  return new Date().toISOString().slice(0, 10);
}

/** `criteria` is a function because a server outlives the day on which it started. */
export async function loadCriteria(options: SharedOptions): Promise<{ criteria: () => Criteria; notices: string[] }> {
  const path = options.config ?? (existsSync(DEFAULT_SETTINGS_FILE) ? DEFAULT_SETTINGS_FILE : null);
  const settings =
    path === null ? await defaultSettings(options) : await (await import("@/lib/storage/settings")).loadSettings(path);
  const { lifecycle, notices } = await loadLifecycle();
  const fixed = { ...settings, skip: [...settings.skip, ...(options.skip ?? [])], policy: options.policy, lifecycle };
  const addons = catalogueWith(settings.addons);
  return { criteria: () => ({ ...fixed, addons, today: options.asOf ?? today() }), notices };
}

async function defaultSettings({ demo }: SharedOptions): Promise<Settings> {
  if (!demo) return NO_SETTINGS;
  return { ...NO_SETTINGS, ...(await import("@/lib/sources/sample/settings")).samplePatching(Date.now()) };
}
