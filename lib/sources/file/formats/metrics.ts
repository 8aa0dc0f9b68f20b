import { parseDeprecatedApi, parseStartTime } from "@/lib/core/evidence/kinds/deprecated-apis";
import type { Contents } from "../contents";
import type { Line } from "../lines";
import { cutOff } from "../refusals";

const ANY_SERIES = /^[a-z_]+\{[a-z_]+="/;
const DEPRECATED_APIS = "apiserver_requested_deprecated_apis{";
const VALUE = /\} \d/;

/** Reads a line of the API server's /metrics into `contents`. Returns false for any other line. */
export function readMetric(line: Line, contents: Contents): boolean {
  const text = line.text.trim();
  const since = parseStartTime(text);
  if (since) {
    // The API server's start time is printed after the deprecated APIs, so it is added to those already read.
    const apis = contents.itemsOf("deprecatedApis");
    for (const [key, api] of apis) apis.set(key, { since, ...api });
  }
  if (text.startsWith("apiserver_")) contents.present.add("deprecatedApis");
  if (!text.startsWith(DEPRECATED_APIS)) return ANY_SERIES.test(text);
  if (!VALUE.test(text)) throw cutOff(line, "this line of metrics is cut off or wrapped.");
  const api = parseDeprecatedApi(text);
  if (api) contents.itemsOf("deprecatedApis").set(JSON.stringify(api), api);
  contents.noteUse();
  return true;
}
