import { expect, test, vi } from "vitest";
import { answer, kubeconfigOf, startFakeApiServer, tempFile } from "@/lib/testing/fake-api-server";
import { diff } from "./diff/run";
import { snapshot } from "./snapshot/run";
import { print, tell, tellProblem } from "./terminal";

vi.mock("./terminal", async (original) => ({
  ...(await original()),
  print: vi.fn(),
  tell: vi.fn(),
  tellProblem: vi.fn(),
}));

test.each([
  [500, 2, tellProblem],
  [403, 0, tell],
])("when pods answer %i, snapshot and diff exit %i and say so", async (status, code, told) => {
  const fake = await startFakeApiServer();
  const options = {
    kubeconfig: tempFile("config", kubeconfigOf("fake", { server: fake.url })),
    requestTimeout: 20_000,
    output: "text",
  };
  expect(await snapshot(options)).toBe(0);
  const before = tempFile("before.json", print.mock.lastCall[0]);
  vi.clearAllMocks();

  fake.always["list pods"] = answer({ kind: "Status", code: status, message: "No pods today." }, status);
  expect(await snapshot(options)).toBe(code);
  expect(JSON.stringify(told.mock.calls)).toMatch(/pods/);
  print.mockClear();
  expect(await diff(before, undefined, options)).toBe(code);
  expect(print.mock.calls.join()).toEqual(code === 0 ? expect.stringContaining("Add-ons are not compared") : "");
});
