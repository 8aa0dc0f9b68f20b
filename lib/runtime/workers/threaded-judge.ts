import { IMPORT_PREFIX } from "@/lib/core/platforms/cluster-name";
import { inTurn } from "../limits";
import { type Judge, judgeHere } from "./judge";
import { kindsIn } from "./messages";
import { JudgingThread } from "./thread";

/** Up to this many nodes, pods and other objects, judging a cluster takes less time than starting a thread. */
const FEW_ITEMS = 2000;

/** Judges large clusters on worker threads that run the script `entry`, so that the main thread keeps answering. */
export function threadedJudge(entry: string): Judge {
  let idle: JudgingThread[] = [];
  return (job, assessment, asked, criteria) => {
    const itemCount = kindsIn(assessment.capture).reduce((sum, [, { items }]) => sum + items.length, 0);
    if (itemCount <= FEW_ITEMS) return judgeHere(job, assessment, asked, criteria);
    if (assessment.name.startsWith(IMPORT_PREFIX)) {
      // Anyone may upload, so the copy of an import is freed before the next one is read.
      return inTurn("import", () => {
        const thread = new JudgingThread(entry);
        return thread.run(job, assessment, asked, criteria).finally(() => thread.end());
      });
    }
    return inTurn("judgement", () => {
      const alive = idle.filter(({ isAlive }) => isAlive);
      const thread = alive.find(({ cluster }) => cluster === assessment.name) ?? alive[0] ?? new JudgingThread(entry);
      idle = alive.filter((each) => each !== thread);
      return thread.run(job, assessment, asked, criteria).finally(() => idle.push(thread));
    });
  };
}
