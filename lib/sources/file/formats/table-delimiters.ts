// A table that has been through a spreadsheet, Markdown or Jira has a delimiter where kubectl printed spaces.
import { CsvError, parse } from "csv-parse/sync";
import { isHeader } from "./table-layout";

const DELIMITERS = [",", ";", "|"];

/** A function that turns the delimiter of this header into tabs. It changes nothing if the line is no such header. */
export function unpackerOf(header: string): (text: string) => string {
  const delimiter = header.includes("VERSION")
    ? DELIMITERS.find((each) => header.includes(each) && isHeader(withTabs(header, each)))
    : undefined;
  return (text) => (delimiter && text.includes(delimiter) ? withTabs(text, delimiter) : text);
}

function withTabs(text: string, delimiter: string): string {
  // Markdown and Jira also put bars at both ends of a row, and Jira doubles those of the header.
  const single = text.startsWith("||") ? text.replaceAll("||", "|") : text;
  const inner = single.trim().replace(/^\|(.*)\|$/, "$1");
  try {
    return parse(inner, { delimiter, trim: true })[0]?.join("\t") ?? "";
  } catch (error) {
    if (error instanceof CsvError) return text;
    throw error;
  }
}
