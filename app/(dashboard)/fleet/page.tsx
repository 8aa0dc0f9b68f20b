import type { Metadata } from "next";

export const metadata: Metadata = { title: "Fleet" };
export { FleetScreen as default } from "@/components/fleet/fleet-screen";
