import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import type { Evidence } from "@/lib/core/model/evidence";
import type { Platform } from "@/lib/core/model/platform";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import { type InstalledAddon, installedAddons } from "./installed";

/** The add-ons in one read of a cluster's pods. It is small enough to keep after the pods are gone. */
export type FoundAddons = Evidence<InstalledAddon> & { readonly readAt: string };

export function addonsFoundIn(capture: Capture, platform: Platform, catalogue: Catalogue): FoundAddons {
  const pods = evidenceOf(capture, "pods");
  return { ...pods, items: installedAddons(pods.items, platform, catalogue), readAt: capture.capturedAt };
}
