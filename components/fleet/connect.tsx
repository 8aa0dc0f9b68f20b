import type { ComponentProps, ReactNode } from "react";
import { useAction } from "@/components/data/api";
import { Button } from "@/components/ui/button";
import { ProblemText } from "@/components/ui/notice";

interface ConnectButtonProps extends ComponentProps<typeof Button> {
  /** Null stands for every context. */
  cluster: string | null;
  action?: "connect" | "disconnect";
}

export function ConnectButton({ cluster, action = "connect", ...button }: ConnectButtonProps): ReactNode {
  const { mutate, isPending, error } = useAction();
  return (
    <>
      <Button {...button} disabled={isPending} onClick={() => mutate([action, { cluster }])} />
      <ProblemText problem={error} />
    </>
  );
}
