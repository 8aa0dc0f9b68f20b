// The programs that tests run: where to find them, and how to get them.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

export const TESTED_MINORS = [29, 31, 32, 33, 34] as const;

/** Only `npm run test:providers` needs these. */
export const PROVIDER_TOOLS = ["aws", "gcloud", "shellcheck"] as const;

export type Tool =
  | `kube-apiserver-1.${number}`
  | `kube-scheduler-1.${number}`
  | `kube-controller-manager-1.${number}`
  | `kube-proxy-1.${number}`
  | `kubeadm-1.${number}`
  | `kubelet-1.${number}`
  | `kubectl-1.${number}`
  | "etcd"
  | "helm"
  | "openssl"
  | "prometheus"
  | "promtool"
  | "chromium"
  | "firefox"
  | "geckodriver"
  | "pdftotext"
  | (typeof PROVIDER_TOOLS)[number];

export const ALL_TOOLS: readonly Tool[] = [
  ...TESTED_MINORS.flatMap((minor) => [`kube-apiserver-1.${minor}`, `kubectl-1.${minor}`] as const),
  ...(["kube-scheduler-1.34", "kube-controller-manager-1.34", "kubeadm-1.32", "kube-apiserver-1.21"] as const),
  ...(["etcd", "helm", "openssl", "prometheus", "promtool", "chromium"] as const),
];

interface Recipe {
  programs: string[];
  fits?: (program: string) => boolean;
  conda?: string;
  system?: string;
}

const TOOLS_DIR = fileURLToPath(new URL("../../.tools", import.meta.url));
const CONDA_CLIENTS = ["micromamba", "mamba", "conda"];
/** Their launchers hold the path at which they were installed, so they cannot be moved. */
const WRITTEN_IN_PYTHON = ["awscli", "google-cloud-sdk"];

function recipeOf(tool: Tool): Recipe {
  const [, program, minor] = /^(kube.+)-(1\.\d+)$/.exec(tool) ?? [];
  if (program) {
    const isServer = program !== "kubectl";
    return {
      programs: [program],
      fits: (found) => outputOf(found, isServer ? ["--version"] : ["version", "--client"]).includes(`v${minor}.`),
      conda: `kubernetes-${isServer ? "server" : "client"}=${minor}`,
    };
  }
  if (tool === "etcd") return { programs: [tool], conda: "etcd" };
  if (tool === "aws") return { programs: [tool], conda: "awscli" };
  if (tool === "gcloud") return { programs: [tool], conda: "google-cloud-sdk" };
  if (tool === "shellcheck") return { programs: [tool], conda: "shellcheck", system: "shellcheck" };
  if (tool === "helm") return { programs: [tool], conda: "kubernetes-helm" };
  if (tool === "openssl") return { programs: [tool], conda: "openssl", system: "openssl" };
  if (tool === "chromium") return { programs: [tool, "chromium-browser", "google-chrome"], system: "chromium" };
  if (tool === "firefox") return { programs: ["firefox-esr", tool], system: "firefox-esr" };
  if (tool === "geckodriver") return { programs: [tool], conda: tool };
  if (tool === "pdftotext") return { programs: [tool], conda: "poppler", system: "poppler-utils" };
  return { programs: [tool], conda: "prometheus", system: "prometheus" };
}

/** The tool's path, or null. It installs nothing. */
export function findTool(tool: Tool): string | null {
  const { programs, fits = () => true, conda } = recipeOf(tool);
  const fetched =
    tool === "chromium" ? chromium.executablePath() : conda && path.join(prefixOf(conda), "bin", ...programs);
  return onPath(programs).find(fits) ?? (fetched && existsSync(fetched) ? fetched : null);
}

/** The tool's path, after installing it if need be. */
export function ensureTool(tool: Tool): string {
  const found = findTool(tool) ?? install(tool);
  if (!found) throw new Error(howToGet(tool));
  return found;
}

/** Tries each way of getting the tool, and gives its path or null. */
export function install(tool: Tool): string | null {
  const { conda, system } = recipeOf(tool);
  if (conda) installFromCondaForge(conda);
  if (tool === "chromium") {
    // The browser goes to the user's cache. Its libraries are system packages, for which Playwright would call sudo.
    const libraries = mayChangeSystem() ? ["--with-deps"] : [];
    run("npx", ["playwright", "install", ...libraries, "--no-shell", "chromium"]);
  }
  if (system && !findTool(tool)) installFromSystem(system);
  return findTool(tool);
}

export function howToGet(tool: Tool): string {
  const { conda } = recipeOf(tool);
  if (tool === "firefox")
    return "firefox is missing. Install it with your system's package manager, and put it on PATH.";
  return conda
    ? `${tool} is missing. Put it on PATH or in KUBEBUILDER_ASSETS, or install micromamba, mamba or conda, ` +
        `with which npm test gets ${conda} from conda-forge.`
    : `${tool} is missing. Put it on PATH, or run: npx playwright install --with-deps chromium`;
}

function installFromCondaForge(spec: string): void {
  if (onPath(CONDA_CLIENTS).length === 0) installFromSystem("micromamba");
  const [client] = onPath(CONDA_CLIENTS);
  if (!client) return;
  // Built aside and renamed, so that a run beside this one never finds half an installation.
  const prefix = prefixOf(spec);
  const draft = `${prefix}.${process.pid}`;
  mkdirSync(TOOLS_DIR, { recursive: true });
  const create = (folder: string): boolean =>
    run(client, [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      folder,
      "--override-channels",
      "--channel",
      "conda-forge",
      spec,
    ]);
  if (WRITTEN_IN_PYTHON.includes(spec)) create(prefix);
  else if (create(draft) && !existsSync(prefix)) renameSync(draft, prefix);
  rmSync(draft, { recursive: true, force: true });
}

const isRoot = (): boolean => process.getuid?.() === 0;

/** A developer's own machine is left alone: there, tools go only into the checkout or the user's cache. */
function mayChangeSystem(): boolean {
  return isRoot() || isCi();
}

/** Some people set CI=false in their shell, which must not count as permission to call sudo. */
export function isCi(): boolean {
  return !["", "0", "false"].includes(process.env.CI?.toLowerCase() ?? "");
}

const triedFromSystem = new Set<string>();

function installFromSystem(name: string): void {
  if (!mayChangeSystem() || triedFromSystem.has(name)) return;
  triedFromSystem.add(name);
  // Never waits for a password: without the right, the tool is reported as missing.
  const asRoot = (program: string, ...args: string[]): boolean =>
    isRoot() ? run(program, args) : run("sudo", ["-n", program, ...args]);
  const has = (program: string): boolean => onPath([program]).length > 0;

  if (isCi() && has("brew")) run("brew", ["install", name]);
  else if (has("dnf")) asRoot("dnf", "install", "-y", name);
  else if (has("apt-get") && asRoot("apt-get", "update", "-qq")) {
    asRoot("apt-get", "install", "-y", "-qq", "--no-install-recommends", name);
  }
}

function prefixOf(spec: string): string {
  return path.join(TOOLS_DIR, spec.replace("=", "-"));
}

function onPath(programs: readonly string[]): string[] {
  const folders = [process.env.KUBEBUILDER_ASSETS, ...(process.env.PATH ?? "").split(path.delimiter)];
  return programs
    .flatMap((program) => folders.flatMap((folder) => (folder ? [path.join(folder, program)] : [])))
    .filter((file) => existsSync(file));
}

function run(program: string, args: string[]): boolean {
  console.error(`$ ${path.basename(program)} ${args.join(" ")}`);
  return spawnSync(program, args, { stdio: ["ignore", 2, 2] }).status === 0;
}

function outputOf(program: string, args: string[]): string {
  // Some builds of kubectl ask the current cluster which version to be.
  const env = { ...process.env, KUBECONFIG: "/nonexistent/kubeconfig" };
  return spawnSync(program, args, { encoding: "utf8", env }).stdout ?? "";
}
