import { Readable } from "node:stream";
import { deserialize } from "node:v8";
import { Worker } from "node:worker_threads";
import { Problem, type ProblemDetail } from "@/lib/core/common/problem";
import type { ReadUpload } from "./imports";

/** The result comes serialized, which is the one way to learn its size. */
export type WorkerAnswer = { serialized: Uint8Array } | { problem: ProblemDetail; status: number };

/** Past this, an input ends its own thread instead of the server. */
const HEAP_LIMIT_MIB = 1024;

export function workerReader(entry: string): ReadUpload {
  return async (body, workerData) => {
    const worker = new Worker(entry, {
      workerData,
      stdin: true,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MIB },
    });
    const upload = Readable.from(body, { objectMode: false });
    try {
      return await new Promise((resolve, reject) => {
        worker.once("message", (answer: WorkerAnswer) => {
          if ("serialized" in answer)
            return resolve({ ...deserialize(answer.serialized), bytes: answer.serialized.length });
          const { code, message, hint } = answer.problem;
          reject(new Problem(code, message, hint, answer.status));
        });
        worker.once("error", (error: NodeJS.ErrnoException) =>
          reject(error.code === "ERR_WORKER_OUT_OF_MEMORY" ? outOfMemory() : error),
        );
        upload.on("error", () => reject(new Problem("truncated", "The upload was cut off.", "Send it again.")));
        if (worker.stdin) upload.pipe(worker.stdin);
      });
    } finally {
      // After an early refusal the rest is discarded as it arrives, since a browser reads no answer until it has sent all.
      upload.unpipe().resume();
      await worker.terminate();
    }
  };
}

function outOfMemory(): Problem {
  return new Problem(
    "too-large",
    `Reading this input takes more than ${HEAP_LIMIT_MIB} MiB.`,
    "Save it with kubectl's -o json.",
    413,
  );
}
