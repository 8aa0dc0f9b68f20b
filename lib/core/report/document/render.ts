import { toHtml } from "./html";
import { toMarkdown } from "./markdown";
import type { Report, ReportFormat } from "./model";

export interface Renderer {
  readonly title: string;
  readonly mediaType: string;
  readonly extension: string;
  render(reports: readonly Report[]): string;
}

export const RENDERERS: Readonly<Record<ReportFormat, Renderer>> = {
  markdown: { title: "Markdown", mediaType: "text/markdown", extension: "md", render: toMarkdown },
  html: { title: "HTML", mediaType: "text/html", extension: "html", render: toHtml },
};
