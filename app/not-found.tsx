import type { ReactNode } from "react";
import { LonePanel } from "@/components/ui/lone-panel";

export default function NotFound(): ReactNode {
  return (
    <LonePanel title="There is no such page">
      <a href="/" className="link">
        Go to the inventory
      </a>
    </LonePanel>
  );
}
