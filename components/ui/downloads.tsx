import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { REPORT_FORMATS, type Report } from "@/lib/core/report/document/model";
import { RENDERERS } from "@/lib/core/report/document/render";
import { Button } from "./button";

/** Downloads text that the page has made itself, so that it says exactly what the screen says. */
export function saveFile(name: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name.replace(/[^\w.-]+/g, "-");
  link.click();
  URL.revokeObjectURL(link.href);
}

interface ReportButtonsProps {
  /** The file's name, without its extension. */
  name: string;
  /** Null while the screen shows nothing that could be reported. */
  report: (() => Report) | null;
}

/** Saves what the screen shows, with a button for each format. */
export function ReportButtons({ name, report }: ReportButtonsProps): ReactNode {
  return REPORT_FORMATS.map((format) => {
    const { title, extension, mediaType, render } = RENDERERS[format];
    const save = (): void => void (report && saveFile(`${name}.${extension}`, mediaType, render([report()])));
    return (
      <Button key={format} icon={Download} aria-label={`Download ${title}`} disabled={!report} onClick={save}>
        {title}
      </Button>
    );
  });
}
