import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Problem, type ProblemDetail } from "@/lib/common/problem";

export function serverLost(): Problem {
  return new Problem("server-lost", "The Skewboard server did not answer.", "Check that it is still running.");
}

/** Reads one of the server's answers, or whatever a proxy sent in its place. */
export function readAnswer<T>(status: number, text: string): T {
  // Reloading leads through the sign-in page and back.
  if (status === 401) location.reload();
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new Problem(
      "bad-answer",
      `Something other than Skewboard answered, with HTTP ${status}.`,
      "Check any proxy in front of it.",
    );
  }
  if (status < 400) return body as T;
  const {
    code = "failed",
    message = `The server answered HTTP ${status}.`,
    hint,
  } = (body as { error?: Partial<ProblemDetail> }).error ?? {};
  throw new Problem(code, message, hint);
}

export async function request<T>(url: string, init?: RequestInit): Promise<T> {
  const [status, text] = await fetch(url, init)
    .then(async (response) => [response.status, await response.text()] as const)
    .catch(() => Promise.reject(serverLost()));
  return readAnswer(status, text);
}

export type Screen = "fleet" | "inventory" | "facet" | "node" | "readiness" | "rollout";

interface ScreenOptions {
  enabled?: boolean;
  refetchInterval?: number;
}

/** A screen's data. While the next loads the last stays up, unless that was about other clusters. */
export function useScreenData<T>(
  screen: Screen,
  parameters: URLSearchParams,
  options: ScreenOptions = {},
): UseQueryResult<T, Problem> {
  const clusters = JSON.stringify(parameters.getAll("cluster"));
  const query = parameters.toString();
  return useQuery<T, Problem>({
    queryKey: [screen, clusters, query],
    queryFn: ({ signal }) => request<T>(`/api/ui/${screen}?${query}`, { signal }),
    placeholderData: (data, last) =>
      screen === "fleet" || last?.queryKey[1] === clusters ? keepPreviousData(data) : undefined,
    ...options,
  });
}
