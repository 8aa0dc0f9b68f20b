import { toDotPath } from "zod/v4/core";
import { baselineFileSchema, type EarlierReadiness } from "@/lib/core/assess/baseline-schema";
import { parseJson } from "@/lib/core/common/json";
import { Problem } from "@/lib/core/common/problem";
import { printable } from "@/lib/core/common/text";
import { type FileInput, textOf } from "./file/bytes";

const HOW_TO_WRITE = "Write it with skewboard check -o json, and not over the file that the same command reads.";

/** Reads the output of an earlier `check -o json`, or a single result saved from the HTTP API or the dashboard. */
export async function readBaseline(input: FileInput): Promise<EarlierReadiness[]> {
  const refuse = (cause: string): Problem =>
    new Problem("bad-file", `The baseline ${printable(input.name)} ${cause}.`, HOW_TO_WRITE);
  const text = await textOf(input);
  if (text.trim() === "") throw refuse("is empty");
  const value = parseJson(text);
  if (value === undefined) throw refuse("is not JSON, or is cut off");
  const isOneResult = typeof value === "object" && value !== null && "findings" in value;
  const { data, error } = baselineFileSchema.safeParse(isOneResult ? { results: [value] } : value);
  if (data) return data.results;
  const [place] = error.issues.map(({ path }) => toDotPath(isOneResult ? path.slice(2) : path));
  throw refuse(`is not the output of check: ${place || "results"} is missing or wrong`);
}
