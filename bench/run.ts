// npm run bench [-- PART... --minutes N]: measures the production build beside kubectl, on a real API server.
import os from "node:os";
import { parseArgs } from "node:util";
import { TestCluster } from "@/e2e/support/cluster";
import { coldStart, gate } from "./commands";
import { crowd } from "./crowd";
import { files } from "./files";
import { fleet, judging, logins } from "./fleet";
import { history } from "./history";
import { kubeProxyPods, nodeName, nodes } from "./objects";
import { oddShapes } from "./odd-shapes";
import { openTab } from "./open-tab";
import { interaction, live } from "./page";
import { rehearsal } from "./rehearsal";
import { ms, Report } from "./report";
import type { Rig } from "./rig";
import { routes } from "./routes";
import { uploads } from "./uploads";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { minutes: { type: "string", default: "10" } },
});

/** The gate is last, because its pods stay in the cluster. */
const PARTS: Record<string, (rig: Rig) => Promise<void>> = {
  routes,
  page: interaction,
  files,
  history,
  live: (rig) => live(rig, Number(values.minutes)),
  gate,
};
/** These have servers of their own. */
const OWN_PARTS: Record<string, (report: Report) => Promise<void>> = {
  rehearsal,
  tab: openTab,
  shapes: oddShapes,
  uploads,
  fleet: (report) => fleet(report, Number(values.minutes)),
  judging,
  logins,
  // Two minutes take in a second read of the pods.
  crowd: (report) => crowd(report, Math.min(Number(values.minutes), 2)),
};
const isChosen = ([name]: [string, unknown]): boolean => positionals.length === 0 || positionals.includes(name);
const chosen = Object.entries(PARTS).filter(isChosen);
const known = Object.keys({ ...PARTS, ...OWN_PARTS });
if (!positionals.every((name) => known.includes(name))) throw new Error(`The parts are ${known.join(", ")}.`);

const report = new Report();
const notes = chosen.length > 0 ? [await onRealServer()] : [];
for (const [, part] of Object.entries(OWN_PARTS).filter(isChosen)) await part(report);
notes.push(`${os.availableParallelism()} cores (${os.cpus()[0]?.model}), Node ${process.versions.node}.`);
console.log(`\n${notes.join(" ")}\n\n${report}`);
process.exitCode = report.holds ? 0 : 1;

/** Gives what a reader needs to know of the baseline. */
async function onRealServer(): Promise<string> {
  const cluster = await TestCluster.start();
  try {
    console.error("Creating 5,000 nodes and their kube-proxy pods...");
    await cluster.create(...nodes(), ...kubeProxyPods());
    const nodeBytes = JSON.stringify(await cluster.must("GET", `/api/v1/nodes/${nodeName(0)}`)).length;
    const w = await coldStart(cluster, report);
    for (const [, part] of chosen) await part({ cluster, w, report });
    return `W is ${ms(w)}. A node is ${(nodeBytes / 1000).toFixed(1)} kB.`;
  } finally {
    await cluster.stop();
  }
}
