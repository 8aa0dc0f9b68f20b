import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { queryOf } from "@/components/data/url-state";

interface ButtonProps {
  /** Null stands for every context. */
  cluster: string | null;
  label?: string;
  children: ReactNode;
}

export function ConnectButton(props: ButtonProps): ReactNode {
  return <ActionButton {...props} action="connect" className="control button" />;
}

export function DisconnectButton({ cluster, label }: { cluster: string; label: string }): ReactNode {
  return (
    <ActionButton
      action="disconnect"
      cluster={cluster}
      label={`Disconnect ${label}`}
      className="link min-h-6 print:hidden"
    >
      Disconnect
    </ActionButton>
  );
}

interface ActionProps extends ButtonProps {
  action: "connect" | "disconnect";
  className: string;
}

function ActionButton({ action, cluster, label, className, children }: ActionProps): ReactNode {
  const client = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => request(`/api/ui/${action}?${queryOf({ cluster })}`, { method: "POST" }),
    onSuccess: () => client.invalidateQueries(),
  });
  return (
    <>
      <button type="button" aria-label={label} disabled={isPending} onClick={() => mutate()} className={className}>
        {children}
      </button>
      {error && <span role="alert"> {error.message}</span>}
    </>
  );
}
