import type { Metadata } from "next";

export const metadata: Metadata = { title: "Advisories" };
export { AdvisoriesScreen as default } from "@/components/advisories/advisories-screen";
