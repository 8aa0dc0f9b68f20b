import { expect, test } from "vitest";
import { heldInstant, notHeld, unrecordedBetween } from "./coverage";
import { isoOf, momentOf, parseMoment } from "./time";

const NOW = Date.parse("2026-12-26T12:00:00Z");
const period = (since, until) => ({ since: Date.parse(since), until: Date.parse(until) });
const RECORDED = [
  period("2026-11-01T09:00:00.400Z", "2026-11-01T17:00:00Z"),
  period("2026-11-05T03:00:07.250Z", "2026-11-05T03:00:07.250Z"),
  period("2026-12-01T00:00:00Z", "2026-12-26T11:00:00Z"),
];

test.each([
  ["2026-11-01", "2026-11-01T23:59:59.999Z"],
  [" 2026-11-01T14:30Z ", "2026-11-01T14:30:00.000Z"],
  ["2026-11-01 14:30", "2026-11-01T14:30:00.000Z"],
  ["2026-11-01 14:30:05 UTC", "2026-11-01T14:30:05.000Z"],
  ["2026-11-01T14:30:05.123456789Z", "2026-11-01T14:30:05.123Z"],
  ["2026-11-01T14:30:05+02:00", "2026-11-01T12:30:05.000Z"],
  ["2026-11-01T14:30:05 02:00", "2026-11-01T12:30:05.000Z"],
  ["2026-11-01T14:30:05-0530", "2026-11-01T20:00:05.000Z"],
  ["7d", "2026-12-19T12:00:00.000Z"],
  ["90m", "2026-12-26T10:30:00.000Z"],
])("%s means %s", (text, iso) => {
  expect(isoOf(parseMoment(text, NOW).best)).toBe(iso);
});

test.each(["", "yesterday", "7", "-7d", "1M", "2026-02-30", "2026-11-01T25:00", "01/11/2026", "2026-11", "999999w"])(
  '"%s" is refused, with examples',
  (text) => {
    expect(() => parseMoment(text, NOW)).toThrow(expect.objectContaining({ hint: expect.stringContaining("7d") }));
  },
);

test.each([
  ["2026-12-10", "2026-12-10T23:59:59.999Z"],
  ["2026-11-01", "2026-11-01T17:00:00.000Z"],
  ["2026-11-05", "2026-11-05T03:00:07.250Z"],
  ["2026-11-05T03:00:07Z", "2026-11-05T03:00:07.250Z"],
  ["2026-11-01T10:00Z", "2026-11-01T10:00:00.000Z"],
  ["2026-11-02", null],
  ["2026-11-05T03:00:08Z", null],
  ["2026-10-31", null],
  ["30m", null],
])("%s is answered from %s", (text, iso) => {
  const instant = heldInstant(RECORDED, momentOf(text, NOW));
  expect(instant && isoOf(instant)).toBe(iso);
});

test("an age is met by a watch that begins within its second, and by no later one", () => {
  const heldAfter = (ms) => heldInstant([{ since: NOW + ms, until: NOW + ms }], momentOf("0s", NOW));
  expect([heldAfter(1), heldAfter(1000)]).toEqual([NOW + 1, null]);
});

test("a time that was not recorded is an error that gives the periods on both sides", () => {
  const { message, hint } = notHeld("prod", RECORDED, momentOf("2026-11-03", NOW));
  expect(message).toBe(
    "History holds nothing of prod on 2026-11-03. It holds 2026-11-01T09:00:00Z to 2026-12-26T11:00:00Z, with 2 breaks.",
  );
  expect(hint).toContain("2026-11-01T09:00:00Z to 2026-11-01T17:00:00Z, and 2026-11-05T03:00:07Z.");
});

test("what no recorded period covers is unrecorded", () => {
  const recorded = [10, 21, 50].map((since) => ({ since, until: since + 10 }));
  expect(unrecordedBetween(recorded, 0, 70).map(Object.values)).toEqual([
    [0, 10],
    [31, 50],
    [60, 70],
  ]);
  expect(unrecordedBetween(recorded, 12, 30)).toEqual([]);
});
