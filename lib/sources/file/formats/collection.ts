import { IN_KUBE_SYSTEM, MARKER_PREFIX, markerOf } from "@/lib/core/evidence/collect/markers";
import { isResourceKind } from "@/lib/core/evidence/kind";
import { KIND_NAMES, KINDS, type KindName } from "@/lib/core/evidence/registry";
import type { Contents } from "../contents";
import type { Line } from "../lines";
import { cutOff, refusal } from "../refusals";

/** Follows the markers that the collect script leaves in one file. */
export class CollectionMarkers {
  private begun: Line | null = null;
  private listedNodes = false;

  constructor(private readonly contents: Contents) {}

  static isMarker({ text }: Line): boolean {
    return text.length < 200 && text.trimStart().startsWith(MARKER_PREFIX);
  }

  read(line: Line): void {
    const [word, detail, ...rest] = line.text.trim().slice(MARKER_PREFIX.length).split(" ");
    if (word === "begin") {
      this.end();
      this.contents.noteUse();
      this.begun = line;
      this.listedNodes = false;
      this.contents.latelyListed.clear();
      this.contents.noteTimestamp(detail);
    } else if (!this.begun) {
      throw cutOff(line, "the start of the collect command's output is missing.");
    } else if (word === "all") {
      for (const name of kindsMarked(detail, rest.join(" "))) this.contents.marked.add(name);
      this.listedNodes ||= detail === markerOf(KINDS.nodes);
    } else if (word === "failed") {
      for (const name of kindsMarked(detail, rest.join(" "))) this.contents.failed.add(name);
    } else if (word === "end") {
      if (!this.listedNodes) {
        const hint = "Run kubectl get nodes to see why. The built-in view role does not cover nodes.";
        throw refusal("no-nodes", this.begun, "the collect command could not list the nodes.", hint);
      }
      // kubectl prints the pages that it got before it failed, so a list without its marker may look whole.
      for (const name of this.contents.latelyListed)
        if (!this.contents.marked.has(name)) this.contents.failed.add(name);
      this.begun = null;
    }
  }

  end(): void {
    if (this.begun) throw cutOff(this.begun, "the collect command's output starts here, but its end is missing.");
  }
}

function kindsMarked(marker: string | undefined, where: string): KindName[] {
  return KIND_NAMES.filter((name) => {
    const kind = KINDS[name];
    const isCovered =
      where === "" || (where === IN_KUBE_SYSTEM && isResourceKind(kind) && kind.scope === "kube-system");
    return isCovered && markerOf(kind) === marker;
  });
}
