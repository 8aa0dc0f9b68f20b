// Draws a report's blocks in a terminal, as the HTML and Markdown renderers do in a file.
import { type Block, inlinesOf, type Report, type Text } from "@/lib/core/report/document/model";
import { type Layout, proseWriter, type Style, TONE_STYLES } from "./layout";
import { type Column, tableOf } from "./table";

function plain(text: Text): string {
  return inlinesOf(text)
    .map((inline) => (typeof inline === "string" ? inline : inline.text))
    .join(" ");
}

export function reportText({ title, blocks }: Report, layout: Layout): string {
  return [layout.paint(title, "bold"), ...blockLines(blocks, layout), ""].join("\n");
}

export interface BlockLayout extends Layout {
  /** Puts a blank line between paragraphs, for blocks in which they are long or have commands under them. */
  readonly spaced?: boolean;
}

export function blockLines(blocks: readonly Block[], layout: BlockLayout, indent: string = ""): string[] {
  const { spaced } = layout;
  const prose = proseWriter(layout);
  return blocks.flatMap((block, index) => {
    switch (block.kind) {
      case "headline":
      case "paragraph":
        return [...(spaced && index > 0 ? [""] : []), ...prose(indent, plain(block.text))];
      case "list":
        return block.items.flatMap((item) => prose(`${indent}- `, plain(item)));
      case "columns":
        return prose(indent, `${block.items.map(plain).join("; ")}.`);
      case "table": {
        const lines = tableLines(block, { ...layout, width: layout.width - indent.length });
        return [...(index > 0 ? [""] : []), ...lines.map((line) => indent + line)];
      }
      case "shell":
        return block.lines.map((line) => indent + layout.paint(line, "dim"));
      default:
        return ["", ...prose(indent, block.title, "bold"), ...blockLines(block.blocks, layout, `${indent}  `)];
    }
  });
}

function tableLines({ head, rows }: Extract<Block, { kind: "table" }>, layout: Layout): string[] {
  // An empty cell in a report means "same as above", so it becomes a space, which `tableOf` does not show as a dash.
  const columns = head.map(
    (title, index): Column<readonly Text[]> => ({ title, text: (cells) => plain(cells[index] ?? "") || " " }),
  );
  const table = tableOf(columns, rows, layout, styleOfRow);
  return [table.head, ...rows.flatMap(table.linesOf)];
}

/** A row takes the colour of its badge, unless that says that all is well. */
function styleOfRow(cells: readonly Text[]): Style | undefined {
  const badge = cells.flatMap(inlinesOf).find((each) => typeof each !== "string" && "tone" in each);
  return badge && badge.tone !== "good" ? TONE_STYLES[badge.tone] : undefined;
}
