import { headers } from "next/headers";
import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";
import { SESSION_HEADER } from "@/lib/server/http/headers";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return <Shell signedIn={(await headers()).get(SESSION_HEADER) === "true"}>{children}</Shell>;
}
