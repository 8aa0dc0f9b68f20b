import { printable } from "@/lib/core/common/text";

export interface TestCase {
  readonly name: string;
  readonly result: "failure" | "error" | "skipped" | null;
  readonly message: string;
  readonly detail: readonly string[];
}

export interface TestSuite {
  readonly name: string;
  readonly cases: readonly TestCase[];
  readonly output: readonly string[];
}

function xml(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

function caseXml({ name, result, message, detail }: TestCase, suite: string): string {
  const text = detail.map(xml).join("\n");
  const body = result
    ? `<${result} message="${xml(message)}">${text}</${result}>`
    : text && `<system-out>${text}</system-out>`;
  return `    <testcase classname="${xml(suite)}" name="${xml(name)}">${body}</testcase>`;
}

function suiteXml({ name, cases, output }: TestSuite): string[] {
  const count = (result: TestCase["result"]): number => cases.filter((each) => each.result === result).length;
  const totals = `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
  return [
    `  <testsuite name="${xml(name)}" ${totals}>`,
    ...cases.map((each) => caseXml(each, name)),
    `    <system-out>${output.map(xml).join("\n")}</system-out>`,
    "  </testsuite>",
  ];
}

export function junitXml(suites: readonly TestSuite[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites name="skewboard">',
    ...suites.flatMap(suiteXml),
    "</testsuites>",
    "",
  ].join("\n");
}
