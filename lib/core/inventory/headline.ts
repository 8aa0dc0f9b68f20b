import { isFlagged, type Row } from "@/lib/core/assess/rows";
import { formatNumber, plural } from "@/lib/core/common/text";
import { isUnjudged } from "@/lib/core/model/kube-proxy";
import { isPastSupport } from "./columns";
import type { Count, Filters } from "./count";
import { type Tally, tallyOf } from "./tally";

/** A piece of the headline: plain text, or a count of nodes that links to them. */
export type Phrase = string | (Count & { readonly text: string });

export interface Headline {
  readonly text: string;
  readonly phrases: readonly Phrase[];
  readonly tone: "good" | "warning" | "bad" | "unknown";
}

export function pastSupportOf(tally: Tally): Count {
  return { count: tally.where(isPastSupport).total, filters: { support: "ended" } };
}

export function flaggedOf(tally: Tally): Count {
  return { count: tally.where(isFlagged).total, filters: { severity: ["blocker", "confirm", "warning"] } };
}

/** The inventory's answer in a sentence. It says "all" only when every real node was judged. */
export function headlineOf(rows: readonly Row[]): Headline {
  if (rows.length === 0) return sentence("unknown", "There are no nodes");
  const tally = tallyOf(rows);
  const by = (policy: Row["policy"]): Count => ({
    count: tally.where((profile) => profile.policy === policy).total,
    filters: { policy },
  });
  const [within, outside, unknown] = [by("within"), by("outside"), by("unknown")];
  const total = counted(rows.length, {}, "node");
  const someAre = (some: Count): Phrase[] => [bare(some), " of ", total, some.count === 1 ? " is" : " are"];

  if (outside.count > 0) return sentence("bad", ...someAre(outside), " outside the skew policy");
  if (within.count === 0) return sentence("unknown", "The skew of ", total, " is unknown");
  if (unknown.count > 0) {
    return sentence("unknown", ...someAre(within), " within the skew policy; ", bare(unknown), " unknown");
  }

  const proxiesJudged = !tally.profiles.some(({ traits, kubeProxy }) => !traits.virtual && isUnjudged(kubeProxy));
  const hasVirtual = within.count < rows.length;
  const noun = proxiesJudged ? `${hasVirtual ? "real " : ""}node` : "kubelet";
  const all =
    within.count === 1
      ? [`The one ${noun} is`]
      : ["All ", counted(within.count, hasVirtual ? within.filters : {}, noun), " are"];
  const concern = concernOf(tally);
  return sentence(concern.length > 0 ? "warning" : "good", ...all, " within the skew policy", ...concern);
}

/** The headline's words for what needs attention besides skew. */
function concernOf(tally: Tally): Phrase[] {
  const ended = pastSupportOf(tally);
  if (ended.count > 0) {
    return [", but ", bare(ended), ` ${ended.count === 1 ? "runs" : "run"} something past its end of support`];
  }
  const flagged = flaggedOf(tally);
  return flagged.count > 0 ? [", but ", bare(flagged), ` ${flagged.count === 1 ? "needs" : "need"} attention`] : [];
}

function bare(count: Count): Phrase {
  return { ...count, text: formatNumber(count.count) };
}

function counted(count: number, filters: Filters, noun: string): Phrase {
  return { count, filters, text: plural(count, noun) };
}

function sentence(tone: Headline["tone"], ...phrases: Phrase[]): Headline {
  return { text: phrases.map((phrase) => (typeof phrase === "string" ? phrase : phrase.text)).join(""), phrases, tone };
}
