import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesSelector, parseSelector } from "./selector";
import { selectorIndex } from "./selector-index";

const key = fc.constantFrom("a", "b", "a=1", "constructor");
const value = fc.constantFrom("", "1", "2", "3", "x");
const operator = fc.constantFrom("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Unknown");
const selector = fc.array(fc.record({ key, operator, values: fc.array(value, { maxLength: 3 }) }), { maxLength: 3 });
const labels = fc.dictionary(key, value);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const exists = (name) => ({ selector: [{ key: name, operator: "Exists", values: [] }] });

/** Labels that count how often they are looked at. */
function watched(plain) {
  const looks = { count: 0 };
  const getOwnPropertyDescriptor = (target, name) => {
    looks.count++;
    return Reflect.getOwnPropertyDescriptor(target, name);
  };
  return [new Proxy(plain, { getOwnPropertyDescriptor }), looks];
}

test("a long selector matches what its terms do", () => {
  const padding = many(20, (index) => ({ key: `other-${index}`, operator: "DoesNotExist", values: [] }));
  const agrees = (terms, given) => matchesSelector([...terms, ...padding], given) === matchesSelector(terms, given);
  fc.assert(fc.property(selector, labels, agrees), { numRuns: 5000 });
});

test("the index finds what trying each selector would", () => {
  const items = fc.array(fc.record({ selector: fc.option(selector) }));
  const agrees = (all, asked) => {
    const find = selectorIndex(all);
    for (const given of asked) {
      const expected = all.flatMap((item, index) =>
        item.selector && matchesSelector(item.selector, given) ? index : [],
      );
      const found = find(given).map((item) => all.indexOf(item));
      expect(found.sort((a, b) => a - b)).toEqual(expected);
    }
  };
  fc.assert(fc.property(items, fc.array(labels), agrees), { numRuns: 1000 });
});

test("8,000 terms are not tried one by one", () => {
  const long = parseSelector(`${many(8000, (index) => `!k${index}`)},zone in (a, b),tier!=db`);
  const [given, looks] = watched({ zone: "b", tier: "web" });
  expect([long.length, matchesSelector(long, given)]).toEqual([8002, true]);
  expect(looks.count).toBeLessThan(10);
  expect(matchesSelector(long, { zone: "b", k7999: "" })).toBe(false);
});

test("nor are 3,000 selectors that each ask for a label to exist", () => {
  const items = many(3000, (index) => exists(`app-${index}`));
  const [given, looks] = watched({ "app-7": "" });
  expect(selectorIndex(items)(given)).toEqual([items[7]]);
  expect(looks.count).toBeLessThan(10);
});

test("labels that no selector tells apart share one answer", () => {
  const find = selectorIndex(many(3000, () => exists("app")));
  expect(find({ app: "a" })).toHaveLength(3000);
  expect(find({ app: "a" })).toBe(find({ app: "b", tier: "web" }));
});
