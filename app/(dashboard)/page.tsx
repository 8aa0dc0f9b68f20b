import type { Metadata } from "next";

export const metadata: Metadata = { title: "Inventory" };
export { InventoryScreen as default } from "@/components/inventory/inventory-screen";
