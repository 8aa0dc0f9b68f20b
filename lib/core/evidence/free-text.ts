// Annotations and command lines can hold anything, secrets included. Only what is listed here is read or collected.
import { DO_NOT_DISRUPT } from "@/lib/core/platforms/karpenter";
import { NODE_ANNOTATIONS } from "@/lib/core/platforms/registry";

export const APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";

export const READ_ANNOTATIONS: ReadonlySet<string> = new Set([
  ...NODE_ANNOTATIONS,
  DO_NOT_DISRUPT,
  "karpenter.sh/do-not-evict",
  "kubernetes.io/config.mirror",
]);

export const READ_ANNOTATION_PREFIXES: readonly string[] = [APPARMOR_ANNOTATION, "kubeadm.kubernetes.io/"];

/** Flags whose value is read. */
export const READ_FLAGS: readonly string[] = ["--emulated-version"];

export function isReadAnnotation(key: string): boolean {
  return READ_ANNOTATIONS.has(key) || READ_ANNOTATION_PREFIXES.some((prefix) => key.startsWith(prefix));
}
