import { expect, test } from "vitest";
import { sizeInMemory } from "./size-in-memory";

const sizeOf = (value) => sizeInMemory(value, Number.POSITIVE_INFINITY);
const thousand = (make) => Array.from({ length: 1000 }, make);

test("a shared object counts once, and a shared string each time, as in a copy", () => {
  const text = "x".repeat(1000);
  const shared = { text };
  expect(sizeOf(thousand(() => shared))).toBeLessThan(20_000);
  expect(sizeOf(thousand(() => ({ text })))).toBeGreaterThan(1_000_000);
});

test.each([
  ["empty objects", thousand(() => ({})), 56_000],
  ["text of two bytes a character", "€".repeat(1000), 2000],
  ["a field's name", { ["x".repeat(1000)]: 1 }, 1000],
  ["a map", new Map([["x".repeat(1000), new Set(["y".repeat(1000)])]]), 2000],
])("counts %s", (_what, value, atLeast) => {
  expect(sizeOf(value)).toBeGreaterThanOrEqual(atLeast);
});
