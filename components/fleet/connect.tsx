import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { useFleet } from "@/components/data/fleet";
import { changeUrl, queryOf } from "@/components/data/url-state";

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
  const { scope } = useFleet();
  // A page whose URL names a context would connect it again.
  const leaveUrl = (): void => {
    if (scope.some(({ name }) => name === cluster)) changeUrl({ cluster: null }, "replace");
  };
  return (
    <ActionButton
      action="disconnect"
      cluster={cluster}
      label={`Disconnect ${label}`}
      before={leaveUrl}
      className="link min-h-6 print:hidden"
    >
      Disconnect
    </ActionButton>
  );
}

interface ActionProps extends ButtonProps {
  action: "connect" | "disconnect";
  className: string;
  before?(): void;
}

function ActionButton({ action, cluster, label, className, before, children }: ActionProps): ReactNode {
  const client = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    onMutate: before,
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
