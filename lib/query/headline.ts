import { isOutOfSkew, type Row } from "@/lib/assess/assessment";
import { formatNumber, plural } from "@/lib/common/text";
import { isUnjudged } from "@/lib/model/kube-proxy";

export interface Headline {
  readonly text: string;
  readonly tone: "good" | "bad" | "unknown";
}

/** The inventory's answer in a sentence. It says "all" only when every real node was judged. */
export function headlineOf(rows: readonly Row[]): Headline {
  if (rows.length === 0) return { text: "There are no nodes", tone: "unknown" };
  const total = plural(rows.length, "node");
  const some = (count: number): string => `${formatNumber(count)} of ${total} ${count === 1 ? "is" : "are"}`;
  const outside = rows.filter(isOutOfSkew).length;
  if (outside > 0) return { text: `${some(outside)} outside the supported skew`, tone: "bad" };

  const real = rows.filter(({ node }) => !node.virtual);
  const unknown = real.filter(({ skew }) => skew === "unknown").length;
  if (unknown === real.length) return { text: `The skew of ${total} is unknown`, tone: "unknown" };
  if (unknown > 0)
    return {
      text: `${some(real.length - unknown)} within the supported skew; ${formatNumber(unknown)} unknown`,
      tone: "unknown",
    };

  const proxiesJudged = !real.some(({ kubeProxy }) => isUnjudged(kubeProxy));
  const noun = proxiesJudged ? `${real.length < rows.length ? "real " : ""}node` : "kubelet";
  const all = real.length === 1 ? `The one ${noun} is` : `All ${plural(real.length, noun)} are`;
  return { text: `${all} within the supported skew`, tone: "good" };
}
