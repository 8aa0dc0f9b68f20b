import { printable } from "@/lib/core/common/text";
import { STYLE } from "./html-style";
import { type Block, type Inline, inlinesOf, type Report, splitAtDates, type Text } from "./model";

/** A second line of defence: if a bug ever lets markup through, the browser still runs and loads nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** One self-contained HTML file. Each report starts a new page when printed. */
export function toHtml(reports: readonly Report[]): string {
  const articles = reports.map(({ title, blocks }) =>
    element("article", element("h1", escapedHtml(title)) + blocksIn(blocks, 2)),
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${escapedHtml(reports[0]?.title ?? "Skewboard")}</title>
<style>${STYLE}</style>
</head>
<body><main>
${articles.join("\n")}
</main></body>
</html>
`;
}

export function escapedHtml(text: string): string {
  return printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** `content` must already be escaped. */
function element(name: string, content: string, attributes: Readonly<Record<string, string>> = {}): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapedHtml(value)}"`);
  return `<${name}${written.join("")}>${content}</${name}>`;
}

function inlineIn(inline: Inline): string {
  if (typeof inline === "string") {
    const parts = splitAtDates(inline).map(escapedHtml);
    return parts.map((part, index) => (index % 2 === 1 ? element("time", part) : part)).join("");
  }
  const text = inlineIn(inline.text);
  switch (inline.kind) {
    case "strong":
      return element("strong", text);
    case "muted":
      return element("span", text, { class: "muted" });
    case "badge":
      return element("span", text, { class: `badge ${inline.tone}` });
    case "link":
      return element("a", text, { href: inline.url });
    case "bar": {
      const parts = inline.parts.map(({ size, tone }) =>
        element("span", "", { class: tone ?? "empty", style: `flex-grow:${size}` }),
      );
      return text + element("span", parts.join(""), { class: "bar", "aria-hidden": "true" });
    }
  }
}

function textIn(text: Text): string {
  return inlinesOf(text).map(inlineIn).join(" ");
}

/** Short names and versions are kept on one line, since a browser would otherwise wrap them at a hyphen. */
function cellIn(cell: Text): string {
  const [only, ...others] = inlinesOf(cell);
  const isShort = typeof only === "string" && others.length === 0 && /^\S{1,24}$/.test(only) && only.includes("-");
  return element("td", textIn(cell), isShort ? { class: "whole" } : {});
}

function blocksIn(blocks: readonly Block[], depth: number): string {
  return blocks.map((block) => blockIn(block, depth)).join("\n");
}

function blockIn(block: Block, depth: number): string {
  switch (block.kind) {
    case "headline":
      return element("p", escapedHtml(block.text), { class: `headline ${block.tone}` });
    case "paragraph":
      return element("p", textIn(block.text));
    case "list":
    case "columns": {
      const items = block.items.map((item) => element("li", textIn(item))).join("");
      return element("ul", items, block.kind === "columns" ? { class: "columns" } : {});
    }
    case "table": {
      const head = element("tr", block.head.map((title) => element("th", escapedHtml(title))).join(""));
      const rows = block.rows.map((cells) => element("tr", cells.map(cellIn).join("")));
      const whole = element("table", element("thead", head) + element("tbody", rows.join("\n")));
      return element("div", whole, { class: block.head.length > 6 ? "table wide" : "table" });
    }
    case "shell":
      return element("pre", block.lines.map(escapedHtml).join("\n"));
    case "folded":
      return element("details", element("summary", escapedHtml(block.title)) + blocksIn(block.blocks, depth));
    default: {
      const heading = element(`h${depth}`, escapedHtml(block.title));
      return element("section", heading + blocksIn(block.blocks, depth + 1), { class: block.kind });
    }
  }
}
