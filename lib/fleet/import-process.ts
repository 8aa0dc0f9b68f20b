// A worker thread's entry: reads one upload from standard input, so that a large one holds up no viewer.
import { serialize } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { detailOf, isProblem } from "@/lib/core/common/problem";
import type { WorkerAnswer } from "./read-in-worker";
import { readUpload, type UploadDetails } from "./read-upload";

const answer: WorkerAnswer = await readUpload(process.stdin, workerData as UploadDetails).then(
  (result) => ({ serialized: serialize(result) }),
  (error: unknown) => ({ problem: detailOf(error), status: isProblem(error) ? error.status : 500 }),
);
parentPort?.postMessage(answer);
