// A child process's entry: reads one upload from standard input, and writes its answer's length and the answer.
import { once } from "node:events";
import { serialize } from "node:v8";
import { detailOf, isProblem } from "@/lib/core/common/problem";
import type { ProcessAnswer } from "./read-in-process";
import { readUpload } from "./read-upload";

const [details] = await once(process, "message");
const answer: ProcessAnswer = await readUpload(process.stdin, details).then(
  (result) => ({ result }),
  (error: unknown) => ({ problem: detailOf(error), status: isProblem(error) ? error.status : 500 }),
);
const serialized = serialize(answer);
const length = Buffer.alloc(4);
length.writeUInt32BE(serialized.length);
process.stdout.write(length);
// After a refusal, the rest of the upload would keep the process alive.
process.stdout.write(serialized, () => process.exit());
