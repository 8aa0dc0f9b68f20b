// A worker thread's entry: reads one upload from standard input, so that a large one holds up no viewer.
import { parentPort, workerData } from "node:worker_threads";
import { detailOf, isProblem } from "@/lib/common/problem";
import { readFiles } from "@/lib/sources/file";
import type { WorkerAnswer, WorkerTask } from "./read-in-worker";

const { controlPlane } = workerData as WorkerTask;
const answer: WorkerAnswer = await readFiles([{ name: "the input", stream: process.stdin }], {
  now: new Date(),
  controlPlane,
}).then(
  (clusters) => ({ clusters }),
  (error: unknown) => ({ problem: detailOf(error), status: isProblem(error) ? error.status : 500 }),
);
parentPort?.postMessage(answer);
