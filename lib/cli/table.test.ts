import { expect, test } from "vitest";
import { narrowOrWide } from "./table";

const ROW = {
  name: "cert-manager",
  namespace: "security",
  status: "in range",
  notes: "upgrade to 1.20; support ended 2026-03-10",
};
const columns = Object.keys(ROW).map((title) => ({
  title,
  text: (row) => row[title],
  wideOnly: title === "namespace",
}));
const linesOf = (format, width) => narrowOrWide(format, columns, [ROW], { paint: (text) => text, width });

test("the last column wraps where it has room, and goes under its row where it has not", () => {
  expect(linesOf("table", 60)).toEqual([
    "NAME          STATUS    NOTES",
    "cert-manager  in range  upgrade to 1.20; support ended",
    "                        2026-03-10",
    "",
    "Add -o wide for NAMESPACE.",
  ]);
  expect(linesOf("table", 40).slice(0, 4)).toEqual([
    "NAME          STATUS",
    "cert-manager  in range",
    "  notes: upgrade to 1.20; support ended",
    "  2026-03-10.",
  ]);
});

test("-o wide has every column on one line, however narrow the terminal", () => {
  expect(linesOf("wide", 40).slice(1)).toEqual([`cert-manager  security   in range  ${ROW.notes}`, ""]);
});
