import * as z from "zod";
import { parsedBy } from "@/lib/core/common/parsed-by";
import { Problem } from "@/lib/core/common/problem";
import { parseCondition } from "@/lib/core/conditions/parse";
import { parseMoment } from "@/lib/core/history/time";
import { isKey } from "@/lib/core/inventory/key-names";
import { parseFilters, parseKey, parseSort } from "@/lib/core/inventory/parse-query";
import { comparisonInFilter, type Query } from "@/lib/core/inventory/query";
import { parseSelector } from "@/lib/core/model/selector";
import { REPORT_FORMATS } from "@/lib/core/report/document/model";
import { parseFindingReference } from "../screens/finding-link";

export const reportFormat = z.enum(["json", ...REPORT_FORMATS]).default("json");

export function wholeNumber(most: number): z.ZodType<number, string> {
  const message = `expected a whole number from 0 to ${most}.`;
  return z.string().regex(/^\d+$/, message).transform(Number).pipe(z.number().max(most, message));
}

export const toggle = z
  .enum(["0", "1"])
  .optional()
  .transform((value) => value === "1");

export const bom = toggle.describe("1 adds a byte-order mark to the CSV, for Excel");

/** A parameter that repeats. */
export const names = z.array(z.string()).default([]);
export const clusters = names.describe("Repeats; by default, all that are connected");
export const oneCluster = z.string().optional().describe("Optional when the server was started on one");

export const NO_PARAMETERS = z.strictObject({});
/** For routes that probes, scrapers and proxies call, which may add parameters of their own. */
export const IGNORED_PARAMETERS = z.object({});

export const time = parsedBy((text) => parseMoment(text, Date.now())).optional();

export const queryParameters = z.strictObject({
  at: time.describe("Answers from history: an ISO date (its end, in UTC), an ISO time, or an age such as 7d"),
  groupBy: parsedBy(parseKey).optional().describe("A key to group by"),
  q: z.string().max(500).optional().describe("Words that a row must all have, and any conditions as for where"),
  where: parsedBy(parseCondition)
    .optional()
    .describe("A condition: containerd<1.7.29 or kernel<6.8.0-117-generic or imageAge>30d"),
  uncompared: toggle.describe("1 gives the nodes that where could not compare, in place of those that match"),
  finding: parsedBy(parseFindingReference).optional().describe("The nodes of a check's finding, as TARGET/STRATEGY/ID"),
  selector: parsedBy(parseSelector).optional().describe("A label selector, as for kubectl -l"),
  sort: parsedBy(parseSort).optional().describe("A key; with - first for descending"),
});

export const nodesParameters = queryParameters.extend({
  limit: wholeNumber(5000).default(100).describe("Rows in the page: 100 unless given, and at most 5,000"),
  offset: wholeNumber(1_000_000_000).default(0).describe("Rows to skip"),
});

/** Refuses an unknown parameter too: a mistyped filter would otherwise widen the answer in silence. */
export function readParameters<Schema extends z.ZodObject>(
  schema: Schema,
  parameters: URLSearchParams,
): z.output<Schema> {
  const given = [...new Set(parameters.keys())].map((name) => {
    const values = parameters.getAll(name);
    const repeats = schema.shape[name] instanceof z.ZodDefault && schema.shape[name].unwrap() instanceof z.ZodArray;
    if (values.length > 1 && !repeats && Object.hasOwn(schema.shape, name))
      throw new Problem("bad-parameter", `${name}: it may be given only once.`);
    return [name, repeats ? values : values[0]];
  });
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) =>
    issue.code === "unrecognized_keys"
      ? `${issue.keys.join(", ")}: there is no such parameter.`
      : `${issue.path.join(".")}: ${issue.message}`,
  );
  throw new Problem(
    "bad-parameter",
    faults.join(" "),
    "Correct the address. docs/http-api.md lists what each route takes.",
  );
}

export type QuerySchema = z.ZodObject<typeof queryParameters.shape>;

/** A parameter named after a key is a filter; `schema` reads the rest. */
export function readQuery<Schema extends QuerySchema>(
  schema: Schema,
  parameters: URLSearchParams,
): z.output<Schema> & { query: Query } {
  const filters = parseFilters([...parameters].filter(([name]) => isKey(name)));
  const attempt = [...parameters.keys()].find((name) => !isKey(name) && /[<>]/.test(name));
  if (attempt !== undefined) throw comparisonInFilter(attempt);
  const rest = readParameters(schema, new URLSearchParams([...parameters].filter(([name]) => !isKey(name))));
  const { groupBy = null, q: search = "", selector = [], sort = null, where, uncompared } = rest;
  return { ...rest, query: { filters, groupBy, search, selector, sort, where, uncompared } };
}
