import type { Metadata } from "next";

export const metadata: Metadata = { title: "Import" };
export { ImportScreen as default } from "@/components/import/import-screen";
