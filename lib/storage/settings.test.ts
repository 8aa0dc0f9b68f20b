import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tempFile } from "@/lib/testing/fake-api-server";
import { loadSettings, parseSettings } from "./settings";

// Format version 1, as users have stored it. Every later release must open this text.
const VERSION_1 = `version: 1
poolLabels: [example.com/pool]
skip: [removed-api]
waivers:
  - rule: os-eol
    cluster: prod
    subject: Ubuntu 20.04
    selector: team=legacy
    reason: Extended support contract
    until: 2027-06-30
`;

test("version 1 opens whole", async () => {
  expect(await loadSettings(tempFile("skewboard.yaml", `\ufeff${VERSION_1.replaceAll("\n", "\r\n")}`))).toEqual({
    version: 1,
    poolLabels: ["example.com/pool"],
    poolOrder: [],
    ownerLabels: [],
    skip: ["removed-api"],
    addons: [],
    standards: [],
    advisories: [],
    patchWithinDays: {},
    clusters: [],
    waivers: [
      {
        rule: "os-eol",
        cluster: "prod",
        subject: "Ubuntu 20.04",
        selector: [{ key: "team", operator: "In", values: ["legacy"] }],
        reason: "Extended support contract",
        until: "2027-06-30",
      },
    ],
  });
});

test.each(["", "# nothing yet\n", "version: 1\nwaivers:\n"])("%j sets nothing", (text) => {
  expect(parseSettings(text, "s.yaml")).toMatchObject({ poolLabels: [], skip: [], waivers: [] });
});

test.each([
  ["poolLabels", "poolLables", /poolLables/],
  ["selector:", "selectr:", /waivers\[0\].*selectr/],
  ["removed-api", "removed-apis", /skip\[0\]: "removed-apis" is not a rule/],
  ["rule: os-eol", "rule: eol", /"eol" is not a rule/],
  ["version: 1", "version: 2", /version: must be 1/],
  ["2027-06-30", "30/06/2027", /until: expected a day/],
  ["2027-06-30", "2027-02-30", /until: expected a day/],
  ["team=legacy", "team legacy", /selector: .*cannot be read/],
  ["team=legacy", '""', /selector: must not be empty/],
  ["    reason: Extended support contract\n", "", /reason: expected text/],
  ["version: 1", 'version: "1"', /version: must be the number 1, so remove the quotes/],
  ["    cluster: prod", "    cluster:", /cluster: expected text/],
  ["    cluster: prod", "\tcluster: prod", /a tab is used for indentation at line 6/],
  ["[removed-api]", "&all [*all]", /nesting goes past the limit/],
  ["skip:", "poolLabels:", /unique at line 3/],
])("%j changed to %j is refused by name", (from, to, message) => {
  expect(() => parseSettings(VERSION_1.replace(from, to), "s.yaml")).toThrow(message);
});

test.each(["a: *secret", "a: !secret b", "a: secret: b", 'a: "secret', "%secret\n", "secret"])(
  "%j is not quoted",
  (text) => {
    expect(() => parseSettings(text, "s.yaml")).toThrow(/^s\.yaml: /);
    expect(() => parseSettings(text, "s.yaml")).not.toThrow("secret");
  },
);

test("UTF-16 opens in both byte orders", async () => {
  const littleEndian = Buffer.from(`\ufeff${VERSION_1}`, "utf16le");
  for (const bytes of [littleEndian, Buffer.from(littleEndian).swap16()]) {
    const file = tempFile("skewboard.yaml", "");
    writeFileSync(file, bytes);
    expect(await loadSettings(file)).toEqual(parseSettings(VERSION_1, "s.yaml"));
  }
});

test("non-breaking spaces are spaces", () => {
  expect(parseSettings(VERSION_1.replaceAll(" ", "\u00a0"), "s.yaml")).toEqual(parseSettings(VERSION_1, "s.yaml"));
});

test.each([
  ["[{ context: a, alias: x }, { context: b, alias: x }]", "the alias x is given twice"],
  ["[{ context: a }, { context: a }]", "the context a is given twice"],
  ["[{ context: a, tags: { tier: 1.10 } }]", "put the value in quotes"],
  ["[{ context: a, extendedSupport: maybe }]", "expected true or false"],
])("clusters: %s is refused", (clusters, cause) => {
  expect(() => parseSettings(`version: 1\nclusters: ${clusters}`, "skewboard.yaml")).toThrow(cause);
});
