import fc from "fast-check";
import { expect, test } from "vitest";
import { compareKernelBuilds, parseKernelBuild, sortOrderOfKernels } from "./kernel-build";

test.each([
  ["6.8.0-90-generic", "6.8.0-117-generic"],
  ["6.8.0-1029-aws", "6.8.0-1055-aws"],
  ["5.15.0-1039-azure", "5.15.0-1116-azure"],
  ["5.10.0-28-amd64", "5.10.0-35-amd64"],
  ["6.1.0-28-amd64", "6.1.0-41-amd64"],
  ["6.1.0-28-cloud-arm64", "6.1.0-41-cloud"],
  ["5.10.0-0.bpo.9-amd64", "5.10.0-0.bpo.15-amd64"],
  ["6.12.95+deb13-amd64", "6.12.107+deb13-amd64"],
  ["5.14.0-284.11.1.el9_2", "5.14.0-284.30.1.el9_2"],
  ["5.14.0-284.11.1.el9_2.x86_64", "5.14.0-284.30.1.el9_2"],
  ["4.18.0-553.123.1.el8_10", "4.18.0-553.124.1.el8_10"],
  ["4.18.0-305.el8.x86_64", "4.18.0-305.3.1.el8_4.x86_64"],
  ["5.10.245-241.976.amzn2", "5.10.245-241.978.amzn2"],
  ["6.12.79-101.147.amzn2023", "6.12.110-135.202.amzn2023"],
  ["6.6.130.1-3.azl3", "6.6.137.1-1.azl3"],
  ["6.6.137.mshv1-4.azl3", "6.6.137.mshv2-1.azl3"],
  ["5.14.21-150500.55.39-default", "5.14.21-150500.55.136-default"],
  ["5.15.0-210.163.7.el8uek", "5.15.0-318.199.3.2.el8uek"],
  ["6.12.18-talos", "6.12.25-talos"],
  ["6.12.68+", "6.12.105+"],
  ["5.15.108", "5.15.122"],
  ["10.0.20348.558", "10.0.20348.1787"],
])("%s is older than %s", (older, newer) => {
  expect(compareKernelBuilds(older, newer)).toBeLessThan(0);
  expect(compareKernelBuilds(newer, older)).toBeGreaterThan(0);
  expect(sortOrderOfKernels(older, newer)).toBeLessThan(0);
});

test.each([
  ["6.8.0-1055-aws", "6.8.0-1056-azure"],
  ["5.15.0-1054-gke", "5.15.0-1062-gcp"],
  ["6.8.0-1055-aws", "6.14.0-1018-aws"],
  ["6.8.0-117-generic", "6.8.12-060812-generic"],
  ["6.8.0-117-generic", "6.8.0-117-generic-64k"],
  ["5.10.0-0.bpo.15-amd64", "5.10.0-28-amd64"],
  ["6.1.0-28-amd64", "6.1.0-41-arm64"],
  ["5.14.0-284.30.1.el9_2", "5.14.0-362.24.1.el9_3"],
  ["5.14.0-284.11.1.rt14.296.el9_2", "5.14.0-284.30.1.el9_2"],
  ["6.1.176-221.360.amzn2023", "6.12.79-101.147.amzn2023"],
  ["6.1.170-210.320.amzn2023.aarch64", "6.1.176-221.360.amzn2023.x86_64"],
  ["6.6.137.mshv2-1.azl3", "6.6.137.1-1.azl3"],
  ["5.14.21-150400.24.100-default", "5.14.21-150500.55.39-default"],
  ["6.1.96-flatcar", "6.6.54-flatcar"],
  ["6.12.68+", "6.12.105"],
  ["10.0.17763.4131", "10.0.20348.1787"],
  ["<unknown>", "<unknown>"],
])("%s and %s have no order", (a, b) => {
  expect([compareKernelBuilds(a, b), compareKernelBuilds(b, a)]).toEqual([null, null]);
});

const STREAMS = [
  ([a]) => `6.8.0-${a}-generic`,
  ([a]) => `6.12.${a}+deb13-amd64`,
  ([a, b]) => `5.14.0-284.${a}.${b}.el9_2.x86_64`,
  ([a, b, c]) => `6.1.${a + 1}-${b}.${c}.amzn2023.x86_64`,
  ([a, b]) => `5.14.21-150500.${a}.${b}-default`,
  ([a, b, c]) => `5.15.0-${a}.${b}.${c}.el8uek.x86_64`,
  ([a]) => `10.0.20348.${a}`,
];
const numbers = fc.array(fc.nat(12), { minLength: 3, maxLength: 3 });

test("within a stream the order is strict and total", () => {
  const sign = (a, b) => Math.sign(compareKernelBuilds(a, b) ?? Number.NaN);
  const holds = fc.property(fc.constantFrom(...STREAMS), numbers, numbers, numbers, (write, ...three) => {
    const [a, b, c] = three.map(write);
    expect(sign(a, b) + sign(b, a)).toBe(0);
    expect(sign(a, b) === 0).toBe(a === b);
    if (sign(a, b) < 0 && sign(b, c) < 0) expect(sign(a, c)).toBe(-1);
    expect(Math.sign(sortOrderOfKernels(a, b))).toBe(sign(a, b));
  });
  fc.assert(holds, { seed: 23, numRuns: 1000 });
});

test("a sorted list keeps each stream together", () => {
  const builds = ["6.8.0-1056-azure", "6.8.0-1071-aws", "6.14.0-9-aws", "6.8.0-1029-azure", "6.8.0-1055-aws"];
  const streams = builds.sort(sortOrderOfKernels).map((build) => parseKernelBuild(build).stream);
  expect(streams).toEqual(["6.8.0 aws", "6.8.0 aws", "6.8.0 azure", "6.8.0 azure", "6.14.0 aws"]);
});
