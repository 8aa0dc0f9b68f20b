// The Helm chart, and a stand-in for the kubelet that would run its pod.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { V1ConfigMap, V1Deployment, V1PodTemplateSpec, V1Secret } from "@kubernetes/client-node";
import { loadAll } from "js-yaml";
import type { TestCluster } from "./cluster";
import type { KubeObject } from "./cluster-api";
import { ensureTool } from "./tools";

export const CHART = "deploy/helm/skewboard";
export const ALERTS_FILE = `${CHART}/files/alerts.yaml`;
export const RELEASE = "skewboard";

const SERVICE_ACCOUNT_DIR = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Runs a Helm command on the chart, with these values beside the one that is required. */
export function helm(command: string[], values: object, kubeconfig: string = "/nonexistent/kubeconfig"): string {
  return execFileSync(ensureTool("helm"), [...command, RELEASE, CHART, "--values", "-"], {
    input: JSON.stringify({ image: { repository: "registry.example/skewboard" }, ...values }),
    env: { ...process.env, KUBECONFIG: kubeconfig },
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function render(values: object): (KubeObject & { spec?: object })[] {
  return loadAll(helm(["template"], values)) as KubeObject[];
}

export async function podTemplateOf(cluster: TestCluster, namespace: string): Promise<V1PodTemplateSpec> {
  const { spec } = await cluster.must<V1Deployment>(
    "GET",
    `/apis/apps/v1/namespaces/${namespace}/deployments/${RELEASE}`,
  );
  return spec?.template ?? {};
}

export async function secretOf(cluster: TestCluster, namespace: string, name: string): Promise<Record<string, string>> {
  const { data = {} } = await cluster.must<V1Secret>("GET", `/api/v1/namespaces/${namespace}/secrets/${name}`);
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, atob(value)]));
}

export interface Container {
  entry: string;
  args: string[];
  env: Record<string, string>;
}

/**
 * Lays out the installed pod in a folder outside the checkout: a copy of dist/, the volumes and the service
 * account's own token. Only paths and addresses are changed, to that folder and to loopback.
 */
export async function containerOf(cluster: TestCluster, namespace: string): Promise<Container> {
  const { spec } = await podTemplateOf(cluster, namespace);
  const [container] = spec?.containers ?? [];
  if (!spec?.serviceAccountName || !container) throw new Error("The chart's pod is incomplete.");

  const root = mkdtempSync(path.join(cluster.dir, "pod-"));
  const localise = (text: string): string =>
    text
      .replace(/\/(etc|var\/lib)\/skewboard/g, (folder) => root + folder)
      .replaceAll(SERVICE_ACCOUNT_DIR, root + SERVICE_ACCOUNT_DIR)
      .replaceAll("https://kubernetes.default.svc", cluster.url);
  const mount = (folder: string, files: Record<string, string>): void => {
    mkdirSync(root + folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(root, folder, name), localise(text));
  };

  for (const { name, mountPath } of container.volumeMounts ?? []) {
    const { configMap, secret } = spec.volumes?.find((volume) => volume.name === name) ?? {};
    if (!configMap && !secret) continue;
    const files = configMap
      ? (await cluster.must<V1ConfigMap>("GET", `/api/v1/namespaces/${namespace}/configmaps/${configMap.name}`)).data
      : await secretOf(cluster, namespace, secret?.secretName ?? "");
    mount(mountPath, files ?? {});
  }

  const env: Record<string, string> = {};
  for (const { name, value = "", valueFrom } of container.env ?? []) {
    const source = valueFrom?.secretKeyRef;
    env[name] = source ? ((await secretOf(cluster, namespace, source.name ?? ""))[source.key] ?? "") : localise(value);
  }

  if (spec.automountServiceAccountToken) {
    const token = await cluster.kubectl("create", "token", spec.serviceAccountName, "--namespace", namespace);
    mount(SERVICE_ACCOUNT_DIR, { token: token.trim() });
    cpSync(cluster.caFile, path.join(root, SERVICE_ACCOUNT_DIR, "ca.crt"));
    // A test may not write to the real folder, so a kubeconfig hands over the same token.
    const user = { tokenFile: path.join(root, SERVICE_ACCOUNT_DIR, "token") };
    env.KUBECONFIG ??= cluster.kubeconfigFor({ name: env.SKEWBOARD_CLUSTER_NAME, user });
  }

  const dist = path.join(cluster.dir, "dist");
  if (!existsSync(dist)) {
    // The image also holds the packages that a production install leaves.
    const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
    const installed = Object.keys(packages).filter((name) => name && !packages[name].dev && existsSync(name));
    for (const folder of ["dist", ...installed]) {
      cpSync(folder, path.join(cluster.dir, folder), { recursive: true, verbatimSymlinks: true });
    }
  }
  const args = [...(container.args ?? []).map(localise), "--host=127.0.0.1", "--port=0"];
  return { entry: path.join(dist, "skewboard.cjs"), args, env };
}
