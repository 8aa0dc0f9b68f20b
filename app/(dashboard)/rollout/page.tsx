import type { Metadata } from "next";

export const metadata: Metadata = { title: "Rollout" };
export { RolloutScreen as default } from "@/components/rollout/rollout-screen";
