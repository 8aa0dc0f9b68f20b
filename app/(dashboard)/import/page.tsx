import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ImportScreen } from "@/components/import/import-screen";
import { collectScript } from "@/lib/core/evidence/collect/script";
import manifest from "@/package.json";

export const metadata: Metadata = { title: "Import" };

// The script is made on the server, which keeps the definitions of evidence out of the browser's bundle.
export default function ImportPage(): ReactNode {
  return <ImportScreen collectScript={collectScript(manifest.version)} />;
}
