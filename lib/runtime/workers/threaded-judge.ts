import type { Assessment } from "@/lib/core/assess/assessment";
import { IMPORT_PREFIX } from "@/lib/core/platforms/cluster-name";
import { inTurn } from "../limits";
import { type Judge, judgeHere } from "./judge";
import { JudgingThread } from "./thread";
import { kindsIn } from "./with-items";

/** Up to this many nodes, pods and other objects, judging a cluster takes less time than starting a thread. */
const FEW_ITEMS = 2000;
/** A thread that has had no work for this long is ended, which frees its copy of the evidence. */
const IDLE_MS = 30_000;

interface Idle {
  readonly thread: JudgingThread;
  /** The cluster whose evidence it holds. */
  readonly name: string;
  readonly timer: NodeJS.Timeout;
}

/** Judges large clusters on other threads, which start at `entry`, so that this one keeps answering. */
export function threadedJudge(entry: string): Judge {
  const idle = new Set<Idle>();

  const take = (name: string): JudgingThread => {
    const alive = [...idle].filter(({ thread }) => thread.isAlive);
    const best = alive.find((each) => each.name === name) ?? alive[0];
    if (!best) return new JudgingThread(entry);
    idle.delete(best);
    clearTimeout(best.timer);
    return best.thread;
  };

  const putBack = (thread: JudgingThread, name: string): void => {
    const timer = setTimeout(() => {
      idle.delete(resting);
      void thread.end();
    }, IDLE_MS).unref();
    const resting: Idle = { thread, name, timer };
    idle.add(resting);
  };

  return (job, assessment, asked, criteria) => {
    if (itemsIn(assessment) <= FEW_ITEMS) return judgeHere(job, assessment, asked, criteria);
    if (assessment.name.startsWith(IMPORT_PREFIX)) {
      // Anyone may upload, so the copy of an import is freed before the next one is read.
      return inTurn("import", () => {
        const thread = new JudgingThread(entry);
        return thread.run(job, assessment, asked, criteria).finally(() => thread.end());
      });
    }
    return inTurn("judgement", () => {
      const thread = take(assessment.name);
      return thread.run(job, assessment, asked, criteria).finally(() => putBack(thread, assessment.name));
    });
  };
}

function itemsIn({ capture }: Assessment): number {
  return capture ? kindsIn(capture).reduce((sum, [, { items }]) => sum + items.length, 0) : 0;
}
