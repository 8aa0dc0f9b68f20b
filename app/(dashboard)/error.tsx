"use client";

import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";

export default function ScreenError({ error }: { error: Error }): ReactNode {
  return (
    <Notice tone="bad" title="This screen could not be drawn.">
      {error.message} Reload the page; if it happens again, please report it.
    </Notice>
  );
}
