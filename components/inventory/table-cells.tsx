import clsx from "clsx";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Version } from "@/components/ui/text";
import { SEVERITY_TONES, SKEW_TONES, skewWords, TONE_ICONS } from "@/components/ui/tone";
import { plural } from "@/lib/core/common/text";
import { columnOf, type FixedKey } from "@/lib/core/inventory/key-names";
import type { Severity } from "@/lib/core/model/finding";
import type { Skew } from "@/lib/core/model/skew";
import type { Cell, Cells as CellsByKey } from "@/lib/server/screens/cells";

export function Cells({ columns, cells }: { columns: readonly FixedKey[]; cells: CellsByKey }): ReactNode {
  return columns.map((column) => <td key={column}>{contentOf(column, cells[column])}</td>);
}

function contentOf(column: FixedKey, cell: Cell | undefined): ReactNode {
  if (!cell) return null;
  const { look } = columnOf(column);
  if (look === "skew") return <SkewCell {...cell} />;
  if (look === "findings") return <FindingsCell {...cell} />;

  const { value, text, note, aside, others, odd } = cell;
  const Text = odd ? "mark" : "span";
  const remark = [note, others && `+${plural(others.length, "other")}`, odd ? "differs" : aside]
    .filter(Boolean)
    .join(" · ");
  const remarkTitle = others?.map((other) => other || "none").join("\n");
  const wraps = WRAPPING.includes(column);
  return (
    <>
      <div
        data-look={look}
        data-wraps={wraps || undefined}
        className={clsx(
          "w-0 min-w-full",
          wraps ? "line-clamp-2 leading-4 whitespace-normal wrap-anywhere" : "truncate",
          faceOf(column),
          value === "" && "text-muted",
        )}
      >
        <Text
          title={odd ? `${text} differs from most of its group` : text}
          className={clsx(odd && "rounded-xs bg-accent/15 text-ink **:text-ink")}
        >
          {isMonospaced(column) && value !== "" ? <Version raw={text} inherit /> : text || "–"}
        </Text>
        {wraps && remark && (
          <span title={remarkTitle} className="font-sans text-[11px] tracking-normal text-muted">
            {` ${remark.replaceAll(" ", "\u00a0")}`}
          </span>
        )}
      </div>
      {!wraps && <Remark title={remarkTitle}>{remark}</Remark>}
    </>
  );
}

/** The longest texts may take two lines, so that all five versions show whole on a laptop. */
const WRAPPING: readonly FixedKey[] = ["os", "runtime"];

function isMonospaced(column: FixedKey): boolean {
  return columnOf(column).look === "version" && column !== "os";
}

function faceOf(column: FixedKey): string {
  return isMonospaced(column) ? "font-mono text-[11px] tracking-[-0.04em]" : "text-xs tracking-[-0.02em]";
}

/** An invisible copy of the column's longest text sets its width, so that columns keep still while rows scroll by. */
export function ColumnSizer({ column, longest }: { column: FixedKey; longest: string }): ReactNode {
  const { look, aside } = columnOf(column);
  if (look === "skew") return <div className="w-[4.875rem]" />;
  if (look === "findings") return <div className="w-32 2xl:w-48" />;
  return (
    <div
      data-text={longest}
      className={clsx(
        "invisible h-0 max-w-md overflow-hidden pr-0.5 before:content-[attr(data-text)]",
        aside && "min-w-26",
        WRAPPING.includes(column) && "max-[90rem]:before:text-[0.62em]",
        column === "os" && "min-w-39",
        column === "runtime" && "min-w-30",
        faceOf(column),
      )}
    />
  );
}

/** A second line under a cell's value. */
export function Remark({ title, children }: { title?: string; children: string }): ReactNode {
  if (children === "") return null;
  return (
    <div title={title ?? children} className="w-0 min-w-full truncate text-[11px] leading-3.5 font-normal text-muted">
      {children}
    </div>
  );
}

const SKEW_MEANINGS: Record<Skew, string> = {
  current: "The kubelet is on the control plane's minor",
  behind: "The kubelet is older, but the control plane can still go up a minor",
  "at-limit": "The kubelet must be upgraded before the control plane can go up a minor",
  "too-old": "The kubelet is further behind the control plane than the skew policy allows",
  "too-new": "The kubelet is on a newer minor than the control plane, which the skew policy forbids",
  unknown: "The kubelet's version cannot be compared with the control plane's",
};

function SkewCell({ value, text, note }: Cell): ReactNode {
  const skew = value as Skew;
  const tone = SKEW_TONES[skew];
  if (!note || tone === "bad") {
    return (
      <Badge tone={tone} quiet={tone !== "bad"} title={SKEW_MEANINGS[skew]}>
        {text === "virtual" ? text : skewWords(skew)}
      </Badge>
    );
  }
  return (
    <>
      <Badge tone="bad" title={`The kubelet is ${skewWords(skew)}, but kube-proxy is outside the skew policy`}>
        outside
      </Badge>
      <Remark>kube-proxy</Remark>
    </>
  );
}

function FindingsCell({ value, text, others = [] }: Cell): ReactNode {
  if (value === "") return null;
  const tone = SEVERITY_TONES[value as Severity];
  const Icon = TONE_ICONS[tone];
  return (
    <div data-tone={tone} title={[text, ...others].join("\n")} className="flex w-0 min-w-full items-center gap-1.5">
      <Icon size={12} aria-hidden className="shrink-0 text-tone" />
      <span className="line-clamp-2 text-xs leading-3.5 font-medium whitespace-normal text-tone">
        <span className="sr-only">{value}: </span>
        {text}
        {others.length > 0 && <span className="font-normal text-muted"> +{others.length}</span>}
      </span>
    </div>
  );
}
