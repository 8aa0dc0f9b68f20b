import { describe, expect, it } from "vitest";
import { compareTriples, type Triple } from "@/lib/core/versions/version";
import { seriesOf, tripleOf } from "../triple";
import type { Component } from "./advisory";
import { advisoriesOf, bestPatch, isBelowFix } from "./match";
import { newestPatch } from "./patches";
import { ADVISORIES } from "./table";

const build = (component: string, version: string, windows = false) => ({
  component: component as Component,
  version: tripleOf(version),
  windows,
});
const patchBefore = ([major, minor, patch]: Triple): Triple => [major, minor, patch - 1];

it("lists each advisory once", () => {
  expect(new Set(ADVISORIES.map(({ id }) => id)).size).toBe(ADVISORIES.length);
});

describe.each(ADVISORIES)("$id", (advisory) => {
  const { id, url, fixed, from, component } = advisory;

  it("is well formed, and names only patches that exist", () => {
    expect(id).toMatch(/^(CVE-\d{4}-\d{4,}|GHSA(-\w{4}){3})$/);
    expect(url).toMatch(/^https:\/\//);
    expect(fixed).toEqual(fixed.toSorted(compareTriples));
    expect(new Set(fixed.map(seriesOf)).size).toBe(fixed.length);
    for (const fix of fixed) {
      const newest = newestPatch(component === "containerd" || component === "cri-o" ? component : "kubernetes", fix);
      expect(fix[2]).toBeLessThanOrEqual((newest ?? fix)[2]);
    }
  });

  it("holds up to each fix, and not from it on", () => {
    for (const fix of fixed) {
      const last: Triple = fix[2] > 0 ? patchBefore(fix) : [fix[0], fix[1] - 1, 0];
      const after: Triple = [fix[0], fix[1], fix[2] + 1];
      expect([last, fix, after].map((version) => isBelowFix(advisory, version))).toEqual([true, false, false]);
    }
    for (const start of from) {
      expect([patchBefore(start), start].map((version) => isBelowFix(advisory, version))).toEqual([false, true]);
    }
    expect(isBelowFix(advisory, [9, 0, 0])).toBe(false);
  });
});

it.each([
  ["kubelet", "1.30.2", "CVE-2024-10220", true],
  ["kubelet", "1.30.3", "CVE-2024-10220", false],
  ["kubelet", "1.27.16", "CVE-2024-10220", true],
  ["kubelet", "1.31.0", "CVE-2024-10220", false],
  ["kubelet", "1.19.15", "CVE-2021-25741", false],
  ["kubelet", "1.22.1", "CVE-2021-25741", true],
  ["kube-apiserver", "1.31.0", "CVE-2025-4563", false],
  ["kube-apiserver", "1.33.3", "CVE-2025-5187", true],
  ["kubelet", "1.33.3", "CVE-2025-5187", false],
  ["containerd", "1.7.28", "CVE-2024-25621", true],
  ["containerd", "1.7.29", "CVE-2024-25621", false],
  ["containerd", "1.6.39", "CVE-2026-53488", false],
  ["containerd", "1.7.32", "CVE-2026-50195", false],
  ["containerd", "2.0.3", "CVE-2026-46680", false],
  ["containerd", "2.1.0", "CVE-2026-46680", true],
  ["containerd", "2.1.8", "CVE-2026-46680", false],
  ["containerd", "2.1.9", "CVE-2026-53493", true],
  ["containerd", "2.3.6", "GHSA-5p7c-hggf-c748", true],
  ["containerd", "2.4.1", "GHSA-5p7c-hggf-c748", false],
  ["cri-o", "1.34.9", "CVE-2026-62146", true],
  ["cri-o", "1.34.9", "CVE-2026-92574", true],
  ["cri-o", "1.29.3", "CVE-2024-5154", false],
  ["cri-o", "1.30.0", "CVE-2024-5154", true],
])("%s %s is below the fix of %s: %s", (component, version, id, below) => {
  expect(advisoriesOf(build(component, version)).some((advisory) => advisory.id === id)).toBe(below);
});

it("keeps the advisories for Windows to Windows", () => {
  expect(advisoriesOf(build("kubelet", "1.35.8"))).toEqual([]);
  expect(advisoriesOf(build("kubelet", "1.35.8", true)).map(({ id }) => id)).toEqual(["CVE-2026-76654"]);
});

it.each([
  ["kubelet", "1.30.1", "1.30.10", []],
  ["kubelet", "1.28.3", "1.28.12", ["CVE-2025-0426"]],
  ["kubelet", "1.28.15", undefined, undefined],
  ["kubelet", "1.35.0", undefined, undefined],
  ["containerd", "1.7.20", "1.7.36", []],
  // 1.28.6 clears the last open advisory with a fix on this branch, but brings in CVE-2024-5154.
  ["cri-o", "1.28.4", "1.28.7", ["CVE-2024-8676"]],
])("the best patch for %s %s is %s", (component, version, patch, remaining) => {
  const remedy = bestPatch(build(component, version));
  expect([remedy?.patch.join("."), remedy?.remaining.map(({ id }) => id)]).toEqual([patch, remaining]);
});
