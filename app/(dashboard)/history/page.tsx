import type { Metadata } from "next";

export const metadata: Metadata = { title: "History" };
export { HistoryScreen as default } from "@/components/history/history-screen";
