import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { REPORT_FORMATS, type Report, type ReportFormat } from "@/lib/core/report/document/model";
import { RENDERERS } from "@/lib/core/report/document/render";
import { saveFile } from "./save-file";

interface ReportButtonsProps {
  /** The file's name, without its extension. */
  name: string;
  /** Null while the screen shows nothing that could be reported. */
  report: (() => Report) | null;
}

/** Saves what the screen shows, with a button for each format. */
export function ReportButtons({ name, report }: ReportButtonsProps): ReactNode {
  const save = (format: ReportFormat): void => {
    const { extension, mediaType, render } = RENDERERS[format];
    if (report) saveFile(`${name}.${extension}`, mediaType, render([report()]));
  };
  return REPORT_FORMATS.map((format) => (
    <button
      key={format}
      type="button"
      aria-label={`Download ${RENDERERS[format].title}`}
      disabled={!report}
      onClick={() => save(format)}
      className="control button"
    >
      <Download size={14} aria-hidden />
      {RENDERERS[format].title}
    </button>
  ));
}
