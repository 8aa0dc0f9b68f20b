import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { hrefOf, type UrlChanges } from "@/components/data/url-state";

type Change = readonly [what: "target" | "baseline" | "accept", parameters: UrlChanges];

/** Tells the server something about a cluster's upgrade, and reads the screen again. */
export function useRolloutChange(cluster: string): UseMutationResult<unknown, Error, Change> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: ([what, parameters]: Change) =>
      request(hrefOf(`/api/ui/rollout-${what}`, { cluster, ...parameters }), { method: "POST" }),
    onSuccess: () => client.invalidateQueries({ queryKey: ["rollout"] }),
  });
}

export function ChangeError({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <p role="alert" data-tone="bad" className="w-full text-[13px] text-tone wrap-anywhere">
        {error.message.replace(/^target: /, "")}
      </p>
    )
  );
}
