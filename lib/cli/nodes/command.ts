import { Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { criteriaNotices } from "@/lib/core/assess/notices";
import { plural } from "@/lib/core/common/text";
import type { Condition } from "@/lib/core/conditions/condition";
import { parseCondition } from "@/lib/core/conditions/parse";
import { parseSearch } from "@/lib/core/conditions/search";
import { formatTime, parseMoment } from "@/lib/core/history/time";
import { inventoryOf, rowsOf, toClusterRecord } from "@/lib/core/inventory/inventory";
import { FIXED_KEYS } from "@/lib/core/inventory/key-names";
import { parseFilters, parseKey, parseSort } from "@/lib/core/inventory/parse-query";
import { comparisonInFilter, type Query, select } from "@/lib/core/inventory/query";
import { parseSelector } from "@/lib/core/model/selector";
import { toCsv } from "@/lib/core/report/csv";
import { EXIT } from "../exit-code";
import { layoutOf } from "../layout";
import { badUsage, collect, flagParser, type OptionsOf, outputOption, withSharedOptions } from "../options";
import { readClusters } from "../read-clusters";
import { unlimited } from "../table";
import { note, print, printCsv, printJson } from "../terminal";
import { skipOptimising } from "../v8";
import { nodesTable } from "./table";

/** Refuses a second condition, which would otherwise silently replace the first. */
function parseOneCondition(text: string, earlier: Condition | undefined): Condition {
  if (earlier) throw new InvalidArgumentError('Give --where once, and join comparisons with "and" or "or".');
  return flagParser(parseCondition)(text);
}

export const command = withSharedOptions(
  new Command("nodes")
    .description("print the inventory")
    .addOption(outputOption("table", "wide", "csv", "json"))
    .option("--group-by <key>", `one of ${FIXED_KEYS.join(", ")} or label:<key>`, flagParser(parseKey))
    .option("--filter <key=value>", "keep matching nodes; repeating a key means or", collect)
    .option("--where <condition>", "compare versions: 'containerd<1.7.29 or kernel<6.1.150'", parseOneCondition)
    .option("--uncompared", "list the nodes that --where could not compare instead")
    .option("--sort <key>", "sort by a key; with - first for descending", flagParser(parseSort))
    .option(
      "--at <time>",
      "answer from history: a date, a time, or an age such as 7d",
      flagParser((text) => parseMoment(text, Date.now())),
    )
    .option("--search <text>", "keep nodes that have every word")
    .option("-l, --selector <selector>", "a label selector, as for kubectl", flagParser(parseSelector)),
);

export const examples = [
  "skewboard nodes --group-by pool -o wide",
  "skewboard nodes --filter skew=too-old -o csv",
  "skewboard nodes --where 'kubelet<1.33' --sort kubelet",
  "skewboard nodes --at 2026-11-01 -o csv",
  "kubectl get nodes -o wide | skewboard nodes -f -",
];

export async function run(options: OptionsOf<typeof command>): Promise<number> {
  if (!options.filename && !options.allContexts) skipOptimising();
  const asked: Query = {
    filters: parseFilters((options.filter ?? []).map(splitFilter)),
    search: options.search ?? "",
    selector: options.selector ?? [],
    groupBy: options.groupBy ?? null,
    sort: options.sort ?? null,
    where: options.where,
    uncompared: options.uncompared,
  };
  // Report a mistake in the search before any cluster is read.
  parseSearch(asked.search);
  const compares = asked.where !== undefined || asked.search !== "" || asked.filters.has("advisory");
  if (asked.uncompared && !compares) throw badUsage("--uncompared needs a condition.", "Add --where.");
  const { assessments, labels, criteria } = await readClusters(options, asked.filters.get("cluster"));
  // The filter may have named clusters by their aliases. Only those were read, so it is rewritten to their own names.
  const filters = asked.filters.has("cluster")
    ? new Map(asked.filters).set("cluster", [...labels.keys()])
    : asked.filters;
  const query: Query = { ...asked, filters, clusterLabels: labels };
  for (const { name, observedAt } of options.at ? assessments : []) {
    if (observedAt) note(`this is ${name} as it was at ${formatTime(observedAt)}, from history.`);
  }
  for (const assessment of assessments)
    for (const notice of toClusterRecord(assessment).notices)
      note(`${assessments.length > 1 ? `${assessment.name}: ` : ""}${notice}`);
  for (const notice of criteriaNotices(assessments, criteria)) note(notice);

  if (query.selector.length > 0 && rowsOf(assessments).some(({ node }) => !node.hasAllLabels)) {
    note("the input lacks the nodes' labels, which -l needs. Use kubectl's --show-labels or -o json.");
  }

  if (compares) {
    const { uncompared, caveats } = select(rowsOf(assessments), query);
    if (uncompared > 0 && !query.uncompared) {
      note(`${plural(uncompared, "node")} could not be compared. --uncompared lists them.`);
    }
    for (const caveat of caveats) note(caveat);
  }

  if (options.output === "json") {
    await printJson(inventoryOf(assessments, query, { offset: 0, limit: Number.POSITIVE_INFINITY }));
  } else if (assessments.some(({ cluster }) => cluster)) {
    // In a pipe each node has one line, so that the table can be searched with grep.
    const layout = process.stdout.isTTY ? layoutOf(process.stdout) : unlimited(layoutOf(process.stdout));
    if (options.output === "csv") await printCsv(toCsv(assessments, query));
    else await print(nodesTable(assessments, query, options.output, layout));
  }
  return assessments.every(({ cluster }) => cluster) ? EXIT.success : EXIT.failure;
}

function splitFilter(filter: string): [key: string, value: string] {
  const at = filter.indexOf("=");
  if (at < 0 && /[<>]/.test(filter)) throw comparisonInFilter(filter);
  if (at < 1) throw badUsage(`--filter "${filter}" is not KEY=VALUE.`, "Write it like --filter skew=too-old.");
  return [filter.slice(0, at), filter.slice(at + 1)];
}
