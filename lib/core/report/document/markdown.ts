import { printable } from "@/lib/core/common/text";
import { escapedHtml } from "./html";
import { type Block, type Inline, inlinesOf, type Report, type Text } from "./model";

export function toMarkdown(reports: readonly Report[]): string {
  const parts = reports.flatMap(({ title, blocks }) => [`# ${escaped(title)}`, ...blocksIn(blocks, 2)]);
  return `${parts.join("\n\n")}\n`;
}

/** Escapes text from a cluster, so that it cannot become emphasis, a link, a tag, a mention or a table cell. */
function escaped(value: string): string {
  return printable(value)
    .replace(/[\\`*_[\]<>|~&#$@!]/g, "\\$&")
    .replace(/:(?=\/\/)|(?<=www)\./gi, "\\$&");
}

function inlineIn(inline: Inline): string {
  if (typeof inline === "string") return escaped(inline);
  if (inline.kind === "link") return `[${escaped(inline.text)}](<${inline.url}>)`;
  return inline.kind === "strong" ? `**${escaped(inline.text.trim())}**` : escaped(inline.text);
}

function textIn(text: Text): string {
  return inlinesOf(text).map(inlineIn).join(" ");
}

/** At the start of a line, spaces would begin a code block, and a dash or a number a list. */
function lineIn(text: Text): string {
  return textIn(text)
    .trimStart()
    .replace(/^[-+]|(?<=^\d+)[.)](?= |$)/, "\\$&");
}

function blocksIn(blocks: readonly Block[], depth: number): string[] {
  return blocks.flatMap((block): string | string[] => {
    switch (block.kind) {
      case "headline":
        return `**${escaped(block.text)}**`;
      case "paragraph":
        return lineIn(block.text);
      case "list":
        return block.items.map((item) => `- ${lineIn(item)}`).join("\n");
      case "columns":
        return `${block.items.map(lineIn).join("; ")}.`;
      case "table":
        return [block.head, block.head.map(() => "---"), ...block.rows]
          .map((cells) => `| ${cells.map(textIn).join(" | ")} |`)
          .join("\n");
      case "shell":
        return fenced(block.lines.map(printable).join("\n"));
      case "folded":
        // Markdown's escapes do not work inside a tag.
        return [
          `<details><summary>${escapedHtml(block.title)}</summary>`,
          ...blocksIn(block.blocks, depth),
          "</details>",
        ];
      default:
        return [`${"#".repeat(depth)} ${escaped(block.title)}`, ...blocksIn(block.blocks, depth + 1)];
    }
  });
}

function fenced(body: string): string {
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}sh\n${body}\n${fence}`;
}
