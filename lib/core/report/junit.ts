import { gapCounts, gateOf, gateOfFinding } from "@/lib/core/assess/gate";
import type { FindingRecord, Readiness } from "@/lib/core/assess/schema";
import { listOf } from "@/lib/core/common/text";
import { RULES } from "@/lib/core/rules/registry";
import type { Rule } from "@/lib/core/rules/rule";
import { baselineSentences } from "./baseline-wording";
import { junitXml, type TestCase } from "./junit-xml";
import { waiverSentence } from "./wording";

/** A test case is a failure where the exit code would be 1, and an error where it would be 2 or 3. */
const RESULTS = { blocked: "failure", unknown: "error", ready: null } as const;

function describe({ severity, message, fix, nodes, owners }: FindingRecord): string {
  const listed = (title: string, names: readonly string[]): string =>
    names.length > 0 ? ` ${title}: ${listOf(names, 20)}.` : "";
  return `${severity}: ${message} ${fix}${listed("Owners", owners)}${listed("Nodes", nodes)}`;
}

function findingCase(finding: FindingRecord, strict: boolean): TestCase {
  const { id, rule, message } = finding;
  return {
    name: id === rule ? `${rule}:cluster` : id,
    result: RESULTS[gateOfFinding(finding, strict)],
    message,
    detail: [describe(finding), ...(finding.new === false ? ["The baseline has it too, so it does not count."] : [])],
  };
}

/** One test case for the rule, with the result of its worst finding, and then one for each finding. */
function casesOf(rule: Rule, readiness: Readiness, strict: boolean): TestCase[] {
  const cases = readiness.findings.filter((each) => each.rule === rule.id).map((each) => findingCase(each, strict));
  const waived = readiness.waived.filter((each) => each.rule === rule.id);
  const gap = readiness.notChecked.find((each) => each.rule === rule.id);
  const worst = cases.find(({ result }) => result === "failure") ?? cases.find(({ result }) => result === "error");
  const ofGap = gap ? (gapCounts(gap, readiness) ? "error" : "skipped") : null;
  const own: TestCase = {
    name: rule.id,
    result: worst?.result ?? ofGap,
    message: worst?.message ?? gap?.reason ?? "",
    detail: [
      ...cases.flatMap(({ detail }) => detail),
      ...waived.map((each) => `${describe(each)} ${waiverSentence(each)}`),
    ],
  };
  return [own, ...cases];
}

/**
 * An extra case for an unknown outcome that no rule's case shows, as when the rules that would explain it are skipped.
 */
function verdictCase(cases: readonly TestCase[], readiness: Readiness, strict: boolean): TestCase[] {
  const isReported = cases.some(({ result }) => result === "failure" || result === "error");
  if (isReported || (gateOf(readiness, strict) === "ready" && readiness.platform !== null)) return [];
  return [{ name: "verdict", result: "error", message: readiness.summary, detail: readiness.toSettle }];
}

/** A suite for each cluster, with a case for each rule and for each finding. */
export function toJunit(results: readonly Readiness[], strict: boolean): string {
  return junitXml(
    results.map((readiness) => {
      const cases = RULES.flatMap((rule) => casesOf(rule, readiness, strict));
      return {
        name: readiness.cluster,
        cases: [...cases, ...verdictCase(cases, readiness, strict)],
        output: [readiness.summary, ...baselineSentences(readiness), readiness.neverChecked, ...readiness.notices],
      };
    }),
  );
}
