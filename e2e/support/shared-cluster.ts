import { TestCluster } from "./cluster";

/** An idle server uses as much CPU in a minute as it takes to start, so it is not kept for long. */
const KEPT_MS = 20_000;

/** One API server that a worker's tests use in turn. */
export class SharedCluster {
  #cluster?: TestCluster;
  #timer?: NodeJS.Timeout;

  /** Gives the server without the nodes, pods, budgets, DaemonSets and rights that an earlier test left. */
  async take(): Promise<TestCluster> {
    clearTimeout(this.#timer);
    if (this.#cluster) await Promise.all([this.#cluster.reset(), this.#cluster.revokeAll()]);
    this.#cluster ??= await TestCluster.start();
    return this.#cluster;
  }

  giveBack(): void {
    this.#timer = setTimeout(() => this.stop(), KEPT_MS);
  }

  async stop(): Promise<void> {
    clearTimeout(this.#timer);
    const cluster = this.#cluster;
    this.#cluster = undefined;
    await cluster?.stop();
  }
}
