import { IN_PLACE } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import { generic } from "../generic";
import { TALOS_HOP_NEEDS, talosTooOld } from "./limits";
import { talosPlaybook } from "./playbook";

export const talos: Platform = {
  ...generic,
  id: "talos",
  title: "Talos",
  recognises: ({ os }) => os.name === "Talos",
  limits: [talosTooOld],
  hopNeeds: TALOS_HOP_NEEDS,
  controllersUseLocalServer: true,
  shipsRuntime: true,
  nodeUpgrade: { ...IN_PLACE, skipsMinors: "yes" },
  ownSettings: ["--cloud-provider"],
  playbook: talosPlaybook,
};
