import type { FindingRecord, Readiness } from "@/lib/core/assess/schema";
import { listOf } from "@/lib/core/common/text";
import { RULES } from "@/lib/core/rules/registry";
import type { Rule } from "@/lib/core/rules/rule";
import { junitXml, type TestCase } from "./junit-xml";
import { waiverSentence } from "./wording";

function describe({ severity, message, fix, nodes }: FindingRecord): string {
  return `${severity}: ${message} ${fix}${nodes.length > 0 ? ` Nodes: ${listOf(nodes, 20)}` : ""}`;
}

/** Fails where the exit code would be 1, and errs where it would be 2 or 3. */
function caseOf(rule: Rule, readiness: Readiness, strict: boolean): TestCase {
  const findings = readiness.findings.filter((finding) => finding.rule === rule.id);
  const waived = readiness.waived.filter((finding) => finding.rule === rule.id);
  const gap = readiness.notChecked.find((each) => each.rule === rule.id);
  const base = {
    name: rule.id,
    detail: [...findings.map(describe), ...waived.map((each) => `${describe(each)} ${waiverSentence(each)}`)],
  };

  const failing = findings.find(({ severity }) => severity === "blocker" || (strict && severity === "warning"));
  if (failing) return { ...base, result: "failure", message: failing.message };
  const unconfirmed = findings.find(({ severity }) => severity === "confirm");
  if (unconfirmed) return { ...base, result: "error", message: unconfirmed.message };
  if (!gap) return { ...base, result: null, message: "" };
  return { ...base, result: gap.decisive ? "error" : "skipped", message: gap.reason };
}

/** A verdict can be unknown with no rule to blame, as when the rules that would say why are skipped. */
function withVerdict(cases: readonly TestCase[], { verdict, summary, toSettle }: Readiness): readonly TestCase[] {
  const isTold = verdict === "ready" || cases.some(({ result }) => result === "failure" || result === "error");
  return isTold ? cases : [...cases, { name: "verdict", result: "error", message: summary, detail: toSettle }];
}

/** A suite for each cluster, and a case for each rule. */
export function toJunit(results: readonly Readiness[], strict: boolean): string {
  return junitXml(
    results.map((readiness) => ({
      name: readiness.cluster,
      cases: withVerdict(
        RULES.map((rule) => caseOf(rule, readiness, strict)),
        readiness,
      ),
      output: [readiness.summary, readiness.neverChecked, ...readiness.notices],
    })),
  );
}
