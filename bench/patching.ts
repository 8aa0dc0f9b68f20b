// The settings of a team that takes patching seriously, which the server must be no slower under.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { ownDataFolder } from "@/e2e/support/skewboard";

const STANDARDS = [
  "imageAge>30d",
  "imageDate<2025-11-07",
  "age>90d",
  "containerd<2.1.1",
  "kubelet<1.32",
  "kubeProxy<1.32",
  "kernel<6.12.41-63.114.amzn2023",
  'os!="Amazon Linux 2023*"',
  "nodeImage=ami-0bad*",
  "docker<99 or cri-o<1.30",
];

/** Of every five, one affects some nodes, one all, two none, and one cannot be compared with any. */
function conditionOf(index: number): string {
  const conditions = [
    `kernel<6.12.42-63.${index}.amzn2023 or kernel<6.8.0-${index + 1}-generic`,
    `kernel<6.12.${200 + index}-1.1.amzn2023`,
    `containerd<1.7.${index}`,
    `os<"Bottlerocket OS 1.${index}.0" or kubelet<1.29.${index}`,
    `kernel<5.15.0-${index}-generic`,
  ];
  return conditions[index % conditions.length] ?? "";
}

/** The flags for ten standards and fifty advisories, and for any `more`. */
export function patchingFlags(...more: object[]): string[] {
  const advisories = Array.from({ length: 50 }, (_, index) => ({
    id: `BENCH-${index}`,
    rating: "high",
    published: "2026-01-01",
    affects: conditionOf(index),
  }));
  const file = path.join(ownDataFolder().SKEWBOARD_DATA_DIR, "skewboard.yaml");
  const standards = STANDARDS.map((forbid, index) => ({ name: `standard-${index}`, forbid }));
  const settings = { version: 1, patchWithinDays: { high: 30 }, standards, advisories: [...advisories, ...more] };
  writeFileSync(file, JSON.stringify(settings));
  return ["--config", file];
}
