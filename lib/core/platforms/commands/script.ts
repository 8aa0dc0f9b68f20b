// The lines that many platforms' scripts share. They run inside `guarded`, which defines `stop`.
import { shellQuote } from "@/lib/core/common/shell";
import type { Destination } from "@/lib/core/model/move";
import type { PlanContext } from "@/lib/core/model/playbook";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/**
 * The kubectl command for a plan. It always names a context, since a plan for a file or a sample must not drain
 * whichever cluster is current. --kubeconfig takes one file, so several are passed in KUBECONFIG.
 */
export function kubectl({ name, live, kubeconfig = [] }: PlanContext, program: "kubectl" | "oc" = "kubectl"): string {
  if (!live) return `${program} --context CONTEXT_NAME`;
  const context = `--context ${shellQuote(name)}`;
  const files = shellQuote(kubeconfig.join(":"));
  if (kubeconfig.length > 1) return `KUBECONFIG=${files} ${program} ${context}`;
  return kubeconfig.length === 1 ? `${program} --kubeconfig ${files} ${context}` : `${program} ${context}`;
}

/**
 * Polls until `condition` holds, and stops once the time is up. The lines in `meanwhile` run after each failed poll,
 * and may stop the script sooner.
 */
export function waitUntil(
  condition: string,
  what: string,
  minutes: number,
  meanwhile: readonly string[] = [],
): string[] {
  return [
    `deadline=$((SECONDS + ${minutes} * 60))`,
    `until ${condition}; do`,
    `  if ((SECONDS > deadline)); then stop "Gave up after ${minutes} minutes of waiting for ${what}."; fi`,
    ...indent(meanwhile),
    "  sleep 10",
    "done",
  ];
}

/** Long enough for a provider to roll these nodes, each with a slow drain. */
export function minutesToRoll(nodeCount: number): number {
  return 60 + 30 * nodeCount;
}

/**
 * True for a move to a minor below the control plane's, which nodes or kube-proxy make when they catch up in stages.
 */
export function isBelowControlPlane(minor: Minor, { cluster }: PlanContext): boolean {
  return minor < (cluster.controlPlane?.oldest ?? minor);
}

/** True for a move to a later minor than the control plane has today. */
export function isHop({ to }: Destination, { cluster }: PlanContext): boolean {
  return to > (cluster.controlPlane?.oldest ?? to);
}

/**
 * "1.35.2", or "1.35.PATCH" if the target names no patch. `build` is the distribution's default suffix, such as
 * "+k3s1".
 */
export function patchOf({ to, release }: Destination, build?: string): string {
  const suffix = build === undefined ? "" : (release?.build ?? build);
  return `${formatMinor(to)}.${release?.patch ?? "PATCH"}${suffix}`;
}

/**
 * Sets `$version` to the destination's patch release, as in v1.35.2+k3s1. The script stops if a placeholder has not
 * been filled in.
 */
export function chooseVersion(destination: Destination, build?: string): string[] {
  const isFilledIn = `[[ $version == v${formatMinor(destination.to)}.[0-9]* ]] || stop 'Fill in the patch release first.'`;
  return [`version=v${patchOf(destination, build)}`, ...(destination.release ? [] : [isFilledIn])];
}

/**
 * Sets `$version` for nodes or kube-proxy. It is the API server's version, unless the target names a patch or the move
 * is to an earlier minor than the control plane's.
 */
export function setVersion(destination: Destination, context: PlanContext, build?: string): string[] {
  const { to, release } = destination;
  if (isBelowControlPlane(to, context)) return chooseVersion(destination, build);
  if (release) return [requireServerAt(to, context), ...chooseVersion(destination, build)];
  return [`version=$(${serverVersion(to, context)}) || ${tooEarly(to)}`];
}

export function requireServerAt(minor: Minor, context: PlanContext): string {
  return `${serverVersion(minor, context)} >/dev/null || ${tooEarly(minor)}`;
}

function serverVersion(minor: Minor, context: PlanContext): string {
  return `${kubectl(context)} get --raw /version | grep -o 'v1\\.${minor}\\.[0-9][^"]*'`;
}

export function tooEarly(minor: Minor): string {
  return `stop 'The control plane does not report ${formatMinor(minor)}, which this step needs.'`;
}

export function showNodes(context: PlanContext, selector: string | null): string {
  return `${kubectl(context)} get nodes${selector ? ` --selector ${shellQuote(selector)}` : ""}`;
}

export function showKubeProxy(context: PlanContext): string {
  return `${kubectl(context)} --namespace kube-system get daemonsets --output wide`;
}

/** Prints a field of `$node`. */
export function readNode(path: string, context: PlanContext): string {
  return `${kubectl(context)} get "node/$node" --output 'jsonpath={${path}}'`;
}

/**
 * Prints the boot ID of `$node`. The kernel makes a new one at every boot, so it identifies a machine and also shows a
 * reboot.
 */
export function readBootId(context: PlanContext): string {
  return readNode(".status.nodeInfo.bootID", context);
}

export const BOOT_ID_FILE = "/proc/sys/kernel/random/boot_id";
