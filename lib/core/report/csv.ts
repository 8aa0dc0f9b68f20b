import type { Assessment } from "@/lib/core/assess/assessment";
import type { Profile, Row } from "@/lib/core/assess/rows";
import { unique } from "@/lib/core/common/collections";
import type { Column } from "@/lib/core/inventory/column";
import { rulesOf } from "@/lib/core/inventory/columns";
import { rowsOf, toClusterRecord } from "@/lib/core/inventory/inventory";
import { columnOf, FIXED_KEYS } from "@/lib/core/inventory/key-names";
import { type Criterion, filterRows, type Sort, sortRows } from "@/lib/core/inventory/query";
import type { ClusterRecord } from "@/lib/core/inventory/schema";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { type CsvCell, csvField, csvLines } from "./csv-text";

type Context = ClusterRecord & { emulated: string | null };

function contextOf(assessment: Assessment): Context {
  const server = assessment.cluster?.controlPlane?.apiServers[0];
  const emulates = server && server.minor !== server.version.minor;
  return {
    ...toClusterRecord(assessment),
    name: publicName(assessment.name),
    emulated: emulates ? `v${formatMinor(server.minor)}` : null,
  };
}

type Field = (row: Row, cluster: Context) => CsvCell;

/** What the CSV holds besides the inventory's columns. */
const EXTRAS: Record<string, (profile: Profile, cluster: Context) => CsvCell> = {
  cluster: (_, cluster) => cluster.name,
  kube_proxy_source: ({ kubeProxy }) => kubeProxy.source,
  control_plane_version: (_, cluster) => cluster.controlPlane?.raw,
  minors_behind: (row) => row.minorsBehind,
  waived: (row) => rulesOf(row, true).join(";"),
  observed_at: (_, cluster) => cluster.observedAt,
  cluster_state: (_, cluster) => cluster.state,
  source: (_, cluster) => cluster.source,
  platform: (_, cluster) => cluster.platform,
  virtual: ({ traits }) => String(traits.virtual),
  emulated_version: (_, cluster) => cluster.emulated,
};

const EXTRAS_OF_NODE: Record<string, Field> = {
  operating_system: ({ node }) => node.operatingSystem,
  created_at: ({ node }) => node.createdAt,
};

/** Scripts read these by position, so their order is fixed. Other columns that have a `csv` heading come after them. */
const FIRST_HEADINGS: readonly string[] = `
  cluster name pool roles zone instance_type status kubelet_version kube_proxy_version kube_proxy_source
  kernel_version os_image container_runtime_version operating_system architecture control_plane_version skew
  minors_behind findings waived created_at observed_at cluster_state source platform virtual emulated_version`
  .trim()
  .split(/\s+/);

function fieldOf({ read }: Column): Field {
  return (row) => {
    const value = read(row);
    return typeof value === "string" ? value : value.join(";");
  };
}

const FIELDS: ReadonlyMap<string, Field> = new Map([
  ...Object.entries<Field>({ ...EXTRAS, ...EXTRAS_OF_NODE }),
  ...FIXED_KEYS.map(columnOf).flatMap((column) => (column.csv ? [[column.csv, fieldOf(column)] as const] : [])),
]);
const HEADINGS: readonly string[] = unique([...FIRST_HEADINGS, ...FIELDS.keys()]);

/** These differ between nodes that share a profile. All others are written once for each profile. */
const OWN_HEADINGS: ReadonlySet<string | undefined> = new Set([
  ...Object.keys(EXTRAS_OF_NODE),
  ...FIXED_KEYS.map(columnOf).flatMap(({ csv, isShared }) => (isShared ? [] : csv)),
]);

export function toCsv(assessments: readonly Assessment[], query: Criterion & { sort: Sort | null }): string {
  const clusters = new Map(assessments.map((assessment) => [assessment.name, contextOf(assessment)]));
  const write = (heading: string, row: Row): string => {
    const cluster = clusters.get(row.cluster);
    return csvField(cluster && FIELDS.get(heading)?.(row, cluster));
  };
  const own = [...HEADINGS.entries()].filter(([, heading]) => OWN_HEADINGS.has(heading));
  const byProfile = new Map<Profile, string[]>();
  return csvLines(HEADINGS, sortRows(filterRows(rowsOf(assessments), query), query.sort), (row) => {
    const fields = byProfile.get(row.profile) ?? HEADINGS.map((heading) => write(heading, row));
    byProfile.set(row.profile, fields);
    // The profile's array can be reused, because each line is joined into text before the next is made.
    for (const [index, heading] of own) fields[index] = write(heading, row);
    return fields;
  });
}
