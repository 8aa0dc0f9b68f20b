import * as z from "zod";
import { CLUSTER_STATES } from "@/lib/core/evidence/reading";
import { KUBE_PROXY_SOURCES } from "@/lib/core/model/kube-proxy";
import type { ReportedNode, RowCells } from "@/lib/core/model/node";
import { PLATFORMS } from "@/lib/core/platforms/registry";
import type { Contents } from "../contents";
import { addNotice } from "../notices";
import { malformed, type Place } from "../refusals";
import { isStatus, summarisedNode } from "./summary";

const text = z.string().optional();
/** A spreadsheet takes a version without its "v" for a number, and saves 1.30 as 1.3, or 1.33 as 1,33. */
const version = z
  .string()
  .refine((value) => !/^\d+(?:,\d+|\.\d)?$/.test(value), "a number, which a spreadsheet may have rounded: write v1.30")
  .optional();

function oneOf<const Word extends string>(words: readonly Word[]) {
  return z
    .string()
    .toLowerCase()
    .pipe(z.enum(words, `not one of ${words.join(", ")}`))
    .optional();
}

/** An empty cell counts as absent. The export's other columns are ignored, since they are computed again. */
const ROW = z.object({
  cluster: text,
  name: z.string("empty"),
  pool: text,
  roles: text,
  zone: text,
  instance_type: text,
  status: z.string().refine(isStatus, "not a status as kubectl prints it").optional(),
  kubelet_version: version,
  kube_proxy_version: version,
  kube_proxy_source: oneOf(KUBE_PROXY_SOURCES),
  kernel_version: text,
  os_image: text,
  container_runtime_version: text,
  operating_system: text,
  architecture: text,
  control_plane_version: version,
  node_image: text,
  created_at: text,
  observed_at: text,
  cluster_state: oneOf(CLUSTER_STATES),
  platform: oneOf(PLATFORMS.map(({ id }) => id)),
  virtual: oneOf(["true", "false"]),
  emulated_version: z
    .string()
    .regex(/^v1\.\d+$/, "not a minor such as v1.33")
    .optional(),
});
type Row = z.infer<typeof ROW>;

export function readCsvRow(cells: Readonly<Record<string, string>>, place: Place, contents: Contents): void {
  const parsed = ROW.safeParse(Object.fromEntries(Object.entries(cells).filter(([, cell]) => cell !== "")));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw malformed(
      place,
      `the cell in the column ${issue?.path.join()} is ${issue?.message}.`,
      "Correct it, or export again.",
    );
  }
  const row = parsed.data;
  const name = row.cluster?.normalize() ?? null;
  const cluster = contents.cluster(name);
  const timeOf = (column: "created_at" | "observed_at"): string | null => {
    const time = isoTime(row[column] ?? "");
    if (row[column] && !time)
      addNotice(cluster.notices, place, `${column} is not a time in ISO 8601, and counts as unknown.`);
    return time;
  };

  const node = { ...nodeOfCsvRow(row), createdAt: timeOf("created_at")?.replace(".000", "") ?? null };
  contents.addNode({ node, form: "csv" }, place, name);
  const { control_plane_version: gitVersion, emulated_version: emulated } = row;
  if (gitVersion)
    contents.addServer(emulated ? { gitVersion, emulationMinor: emulated.split(".")[1] } : { gitVersion }, name);
  if (row.observed_at) cluster.observedAt.add(timeOf("observed_at"));
  cluster.stale ||= row.cluster_state === "stale";
}

function nodeOfCsvRow(row: Row): ReportedNode {
  return summarisedNode({
    name: row.name,
    status: row.status ?? "Unknown",
    cells: {
      roles: row.roles?.split(";").map((role) => role.trim()) ?? [],
      pool: row.pool,
      zone: row.zone,
      instanceType: row.instance_type,
      platform: row.platform,
      nodeImage: row.node_image,
      virtual: row.virtual === undefined ? undefined : row.virtual === "true",
      kubeProxy: kubeProxyOf(row),
    },
    labels: {},
    nodeInfo: {
      kubeletVersion: row.kubelet_version ?? "",
      kubeProxyVersion: row.kube_proxy_source === "node-info" ? row.kube_proxy_version : undefined,
      kernelVersion: row.kernel_version,
      osImage: row.os_image,
      containerRuntimeVersion: row.container_runtime_version,
      operatingSystem: row.operating_system,
      architecture: row.architecture,
    },
  });
}

function kubeProxyOf({ kube_proxy_source: source, kube_proxy_version: version = "" }: Row): RowCells["kubeProxy"] {
  if (source === "none") return null;
  return source === "pod" ? version : undefined;
}

/** Accepts only year-first times, in UTC unless they name a zone. 01/02/2026 could be either of two days. */
function isoTime(value: string): string | null {
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(value) ?? [];
  const date = new Date(`${day}T${time}${zone}`);
  return day && !Number.isNaN(date.getTime()) ? date.toISOString() : null;
}
