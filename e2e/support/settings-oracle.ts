// Asks real binaries which gates and flags they refuse. Each is run so that it exits at once.
import { spawnSync } from "node:child_process";
import { FEATURE_GATES } from "@/lib/core/reference/feature-gates";
import { FLAG_REMOVALS, removalOfFlag } from "@/lib/core/reference/removed-flags";
import { ensureTool } from "./tools";

export const PROGRAMS = [
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kube-proxy",
  "kubelet",
] as const;
type Program = (typeof PROGRAMS)[number];
type Gates = readonly (readonly [name: string, value: boolean])[];

function outputOf(program: Program, minor: number, args: readonly string[]): string {
  const env = { NODE_ENV: "test" } as const;
  const { stdout, stderr, error } = spawnSync(ensureTool(`${program}-1.${minor}`), args, { encoding: "utf8", env });
  if (error) throw error;
  return stdout + stderr;
}

/** One start tries them all. Releases before 1.31 name only the first that they refuse, so the rest are tried again. */
function refusedGates(minor: number, gates: Gates): string[] {
  if (gates.length === 0) return [];
  const flag = `--feature-gates=${gates.map((gate) => gate.join("=")).join(",")}`;
  const output = outputOf("kube-apiserver", minor, [flag, "--version"]);
  const refusals = output.matchAll(/(?:unrecognized feature gate:|cannot set feature gate) (\w+)/g);
  const refused = [...new Set([...refusals].map(([, name = ""]) => name))];
  // A gate that needs another is refused only after every name and lock has been accepted.
  if (refused.length === 0 && !/^Kubernetes v1\.|depends on features/m.test(output)) throw new Error(output);
  const rest = gates.filter(([name]) => !refused.includes(name));
  return refused.length === 0 ? [] : [...refused, ...refusedGates(minor, rest)];
}

/** Where the table's removed and locked gates of a minor differ from what it and the minor before it do. */
export function gateDisagreements(minor: number): string[] {
  const table = [...FEATURE_GATES];
  const changed: Gates = table.flatMap(([name, { removed, locked }]) => {
    if (removed === minor) return [[name, locked?.to ?? true] as const];
    return locked?.since === minor ? [[name, !locked.to] as const] : [];
  });
  if (changed.length === 0) return [`The table has no gate that 1.${minor} removes or locks.`];
  const refused = refusedGates(minor, changed);
  // A gate that is born locked is unknown to the minor before, which then refuses either value.
  const opposite = (name: string): Gates => changed.flatMap(([each, value]) => (each === name ? [[name, !value]] : []));
  const early = refusedGates(minor - 1, changed).filter(
    (name) => FEATURE_GATES.get(name)?.removed === minor || refusedGates(minor - 1, opposite(name)).length === 0,
  );
  const stillLocked: Gates = table.flatMap(([name, { removed = Infinity, locked }]) =>
    locked && locked.since <= minor && minor < removed ? [[name, locked.to] as const] : [],
  );
  return [
    ...changed.flatMap(([name]) => (refused.includes(name) ? [] : `1.${minor} still takes ${name}.`)),
    ...early.map((name) => `1.${minor - 1} already refuses ${name}.`),
    ...refusedGates(minor, stillLocked).map((name) => `1.${minor} refuses ${name} at its locked value.`),
  ];
}

/** --help hides deprecated flags, so each is tried by itself. */
export function flagDisagreements(program: Program, minor: number): string[] {
  const isRefused = (at: number, flag: string): boolean => {
    const [, plugin] = flag.split("=");
    if (!plugin) return outputOf(program, at, ["--help", flag]).includes(`unknown flag: ${flag}`);
    // A value is checked only at the start, which then fails for lack of etcd, and lists every error.
    const start = [flag, "--cert-dir=", "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1"];
    return new RegExp(`${plugin}\\W+is unknown`).test(outputOf(program, at, start));
  };
  return FLAG_REMOVALS.filter(({ components, removed }) => removed === minor && components.includes(program))
    .flatMap(({ flags }) => flags)
    .flatMap((flag) => [
      ...(isRefused(minor, flag) ? [] : [`${program} 1.${minor} still takes ${flag}.`]),
      ...(isRefused(minor - 1, flag) ? [`${program} 1.${minor - 1} already refuses ${flag}.`] : []),
    ]);
}

/** The flags and gates that leave --help in a minor, are refused by it, and are not in the tables. */
export function unlistedRemovals(program: Program, minor: number): string[] {
  const [before = "", after = ""] = [minor - 1, minor].map((each) => outputOf(program, each, ["--help"]));
  const gone = (pattern: RegExp): string[] => {
    const [old = [], kept = []] = [before, after].map((help) =>
      [...help.matchAll(pattern)].map(([, name = ""]) => name),
    );
    if (old.length === 0) throw new Error(`Nothing in the help of ${program} 1.${minor - 1} matches ${pattern}.`);
    return old.filter((name) => !kept.includes(name));
  };
  const flags = gone(/^ +(?:-\w, )?(--[\w-]+)/gm).filter((flag) => removalOfFlag(program, flag)?.removed !== minor);
  // A gate also leaves the help when it becomes stable or deprecated, which need not lock it.
  const gates = gone(/(\w+)=true\|false/g).filter((name) => {
    const { removed, locked } = FEATURE_GATES.get(name) ?? {};
    return removed !== minor && locked?.since !== minor;
  });
  const refused = [true, false].flatMap((value) =>
    refusedGates(
      minor,
      gates.map((name) => [name, value]),
    ),
  );
  return [...flags, ...new Set(refused)].map((name) => `${program} 1.${minor} drops ${name}, which the tables lack.`);
}
