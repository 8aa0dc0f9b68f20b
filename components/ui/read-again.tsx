import { RefreshCw } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { formatInstant } from "@/lib/core/history/time";
import { Button } from "./button";
import { formatClock } from "./format";

/** When the pods were read, and a button to read them again. Print has the date too, since it may be read later. */
export function ReadAgain({ readAt, ...button }: ComponentProps<"button"> & { readAt: string | null }): ReactNode {
  return (
    <span className="flex items-center gap-2">
      {readAt && (
        <span>
          Pods were read at <span className="print:hidden">{formatClock(readAt)}</span>
          <span className="hidden print:inline">{formatInstant(readAt)}</span>.
        </span>
      )}
      <Button look="link" icon={RefreshCw} className="h-7 shrink-0" {...button}>
        Read again
      </Button>
    </span>
  );
}
