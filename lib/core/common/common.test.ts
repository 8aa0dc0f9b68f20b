import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { displayNames, shortName } from "@/lib/core/platforms/cluster-name";
import { interned } from "./interned";
import { shellQuote } from "./shell";
import { formatNumber, matchesWildcards, printable } from "./text";

test.each([
  ["arn:aws:eks:eu-west-1:123456789012:cluster/shop", "shop"],
  ["gke_acme-prod_us-central1_data", "data"],
  ["admin@shop.eu-west-1.eksctl.io", "shop"],
  [`import-${"0".repeat(32)}/gke_a_b_c`, "c"],
  ["kind-kind", "kind-kind"],
])("%s is shown as %s", (name, short) => {
  expect(shortName(name)).toBe(short);
});

test("clusters that would look alike keep their whole names", () => {
  const names = ["gke_a_x_prod", "gke_b_x_prod", "gke_a_x_dev"];
  expect([...displayNames(names, []).values()]).toEqual(["prod (a)", "prod (b)", "dev"]);
});

test.each(["", "a b", "$(echo x)", "it's", "*", "~", "a;b", "=a", "!!"])("%j stays one shell word", (text) => {
  expect(execFileSync("sh", ["-c", `printf '[%s]' ${shellQuote(text)}`], { encoding: "utf8" })).toBe(`[${text}]`);
});

test("control characters are written out", () => {
  expect(printable("a\u001b[2J\u009b\u202e\né")).toBe("a\\u001b[2J\\u009b\\u202e\\u000aé");
});

test.each([0, 999, 1000, 50_000, 123_456, 1_000_000])("%i is written as Intl writes it in English", (count) => {
  expect(formatNumber(count)).toBe(count.toLocaleString("en-US"));
});

test.each([
  [100, 10, true],
  [5000, 10, false],
  [10, 1_000_000, false],
])("after %i other texts of %i characters, a value is still shared: %s", (count, length, shared) => {
  const parse = interned((raw) => ({ raw }));
  const first = parse("a");
  for (let index = 0; index < count; index++) parse(String(index).padEnd(length));
  expect(parse("a")).toEqual(first);
  expect(parse("a") === first).toBe(shared);
});

test("wildcards match as a regular expression would", () => {
  const of = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const agrees = fc.property(of("a", "b"), of("a", "b", "*", "?"), (text, pattern) => {
    const expression = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`);
    expect(matchesWildcards(text, pattern)).toBe(expression.test(text));
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
});
