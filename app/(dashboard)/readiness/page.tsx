import type { Metadata } from "next";

export const metadata: Metadata = { title: "Readiness" };
export { ReadinessScreen as default } from "@/components/readiness/readiness-screen";
