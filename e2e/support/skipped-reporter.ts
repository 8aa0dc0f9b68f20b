import type { FullConfig, Reporter, Suite } from "@playwright/test/reporter";

/** Ends a run by naming every test that was skipped and why, so that a green run never hides one. */
export default class SkippedReporter implements Reporter {
  #suite: Suite | undefined;

  onBegin(_config: FullConfig, suite: Suite): void {
    this.#suite = suite;
  }

  async onExit(): Promise<void> {
    const skipped = this.#suite?.allTests().filter((test) => test.expectedStatus === "skipped") ?? [];
    if (skipped.length === 0) return;
    const titles = skipped.map((test) => `  ${test.titlePath().filter(Boolean).join(" › ")}`);
    const reasons = skipped.flatMap((test) => test.annotations.flatMap((note) => note.description?.split("\n") ?? []));
    const bar = "!".repeat(80);
    console.error(
      [bar, `TESTS THAT DID NOT RUN: ${skipped.length}`, ...titles, "", ...new Set(reasons), bar].join("\n"),
    );
  }
}
