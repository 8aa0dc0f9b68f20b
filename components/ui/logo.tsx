import type { ReactNode } from "react";

export function Logo(): ReactNode {
  // Not next/image, whose inline style the content security policy forbids.
  return <img src="/icon.svg" alt="" width={22} height={22} />;
}
