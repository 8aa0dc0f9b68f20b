import { paragraph } from "@/lib/core/report/document/model";
import { poolsTable, VERIFICATION_TONES, verificationBlocks } from "@/lib/core/report/verification";
import type { Verification } from "@/lib/core/rollout/verification";
import { blockLines } from "../document-text";
import { type Layout, TONE_STYLES } from "../layout";

const ACCEPT_HINT = "If the state of a pool or a workload is intended, name it with --accept.";

export function poolLines(result: Verification): string[] {
  return blockLines(poolsTable(result), { paint: (text) => text, width: Number.POSITIVE_INFINITY });
}

/** The report, without the versions that have not changed. */
export function verifyText(result: Verification, layout: Layout): string {
  const { cluster, target, verdict, checks, baselineAt } = result;
  const { paint } = layout;
  const comparison = result.comparison.filter(({ before, after }) => baselineAt && before !== after);
  const acceptable = checks.flatMap(({ issues }) => issues).some(({ subject }) => subject !== null);
  const lines = [
    `${paint(cluster, "bold")}${target ? `  ${paint(target)}` : ""}  ${paint(verdict.toUpperCase().replace("-", " "), TONE_STYLES[VERIFICATION_TONES[verdict]])}`,
    ...blockLines(verificationBlocks({ ...result, comparison }), layout),
    ...(acceptable ? ["", ...blockLines(paragraph(ACCEPT_HINT), layout)] : []),
  ];
  return `${lines.join("\n")}\n`;
}
