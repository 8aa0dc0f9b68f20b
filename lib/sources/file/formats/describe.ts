import type { RawNode } from "@/lib/core/evidence/wire";
import type { Contents } from "../contents";
import { indentOf, type Line } from "../lines";
import { cutOff, quoted } from "../refusals";
import { Excerpt } from "./excerpt";
import { nodeInFile } from "./objects";
import { isCutVersion, nextText, type Section } from "./section";
import { pairOf } from "./summary";

const START = /^\s*Name:\s+(\S+)\s*$/;
const HEADING = /^([A-Z][A-Za-z ]{2,30}):(?:\s|$)/;

/** Maps each label under "System Info" to its field of `nodeInfo`. */
const SYSTEM_INFO = new Map([
  ["Machine ID", "machineID"],
  ["System UUID", "systemUUID"],
  ["Boot ID", "bootID"],
  ["Kernel Version", "kernelVersion"],
  ["OS Image", "osImage"],
  ["Operating System", "operatingSystem"],
  ["Architecture", "architecture"],
  ["Container Runtime Version", "containerRuntimeVersion"],
  ["Kubelet Version", "kubeletVersion"],
  ["Kube-Proxy Version", "kubeProxyVersion"],
]);

/** One node of `kubectl describe nodes`, up to its versions. What follows them is of no use. */
export function* readDescription(first: Line, contents: Contents): Section {
  const name = START.exec(first.text)?.[1];
  if (name === undefined) return first;
  let line = yield* nextText();
  // Other kinds have a Name too, but only a node has Roles next. The file may also have been cut off in that word.
  const hasRoles = /^\s*Roles?:/.test(line?.text ?? "");
  if (line && !hasRoles && (!line.unterminated || /^\s*Namespace:/.test(line.text))) return line;

  const blocks = new Map<string, Excerpt>();
  const nodeInfo: Record<string, string> = {};
  let block: Excerpt | undefined;
  let last = first;
  for (; line && hasRoles; line = yield* nextText()) {
    const text = line.text.trim();
    const [label, value] = pairOf(text, ":");
    const field = blocks.has("System Info") ? SYSTEM_INFO.get(label) : undefined;
    const heading = indentOf(line.text) <= indentOf(first.text) ? HEADING.exec(text)?.[1] : undefined;
    if (field) {
      nodeInfo[field] = value;
    } else {
      if (heading === "Name" || "kubeletVersion" in nodeInfo) break;
      if (heading) block = blocks.set(heading, new Excerpt(line)).get(heading);
      block?.add(heading ? value : text, line);
    }
    last = line;
  }

  // A short or empty version counts as cut off only if nothing follows it. Otherwise the node really reports it.
  const { kubeletVersion } = nodeInfo;
  const isCut = kubeletVersion
    ? isCutVersion(kubeletVersion) && last.text.includes("Kubelet Version")
    : last.unterminated;
  if (kubeletVersion === undefined || isCut) {
    throw cutOff(last, `the description of ${quoted(name)} ends before its kubelet version.`);
  }
  contents.addNode({ node: nodeInFile(objectOf(name, blocks, nodeInfo), first), form: "description" }, first);
  return line;
}

function objectOf(name: string, blocks: ReadonlyMap<string, Excerpt>, nodeInfo: Record<string, string>): RawNode {
  const entries = (heading: string): string[] =>
    (blocks.get(heading)?.text() ?? "").split("\n").filter((text) => text !== "" && text !== "<none>");
  const created = Date.parse(entries("CreationTimestamp")[0] ?? "");
  const ready = entries("Conditions").find((entry) => /^Ready\s/.test(entry));
  return {
    metadata: {
      name,
      creationTimestamp: Number.isNaN(created) ? undefined : new Date(created).toISOString().replace(".000", ""),
      labels: Object.fromEntries(entries("Labels").map((entry) => pairOf(entry, "="))),
      annotations: Object.fromEntries(entries("Annotations").map(annotationOf)),
    },
    spec: { unschedulable: entries("Unschedulable")[0] === "true", taints: entries("Taints").map(taintOf) },
    status: { conditions: ready ? [{ type: "Ready", status: ready.split(/\s+/)[1] }] : [], nodeInfo },
  };
}

/** "key: value", or "key=value" before 1.12. */
function annotationOf(entry: string): [string, string] {
  return pairOf(entry, /[:=]/.exec(entry)?.[0] ?? ":");
}

/** "key=value:Effect" or "key:Effect". */
function taintOf(entry: string): { key: string; value: string; effect: string } {
  const [pair, effect] = pairOf(entry, ":");
  const [key, value] = pairOf(pair, "=");
  return { key, value, effect };
}
