import { Problem } from "@/lib/core/common/problem";
import { listOf, plural, printable } from "@/lib/core/common/text";
import { type Manifest, type ManifestReading, manifestOf } from "@/lib/core/evidence/manifest";
import { decodeStream } from "@/lib/text/decode";
import { contentOf } from "../file/bytes";
import type { FileInput } from "../file/input";
import { MIB, MOST_OBJECT_SIZE } from "../file/limits";
import { malformed, overLimit } from "../file/refusals";
import { objectsIn } from "./documents";
import { mayBeManifest } from "./file-names";

const RENDER = "Render a chart first: helm template CHART | skewboard check --manifests -";

/**
 * Reads what one --manifests names. A path with no manifests is refused, so that it does not look like a clean result.
 */
export async function readManifests(path: string, inputs: readonly FileInput[]): Promise<ManifestReading> {
  const manifests: Manifest[] = [];
  const templates: string[] = [];
  let count = 0;
  for (const input of inputs) {
    if (!mayBeManifest(input)) continue;
    const text = await textOf(input);
    if (input.folder !== undefined && !text.includes("apiVersion")) continue;
    const objects = objectsIn(text);
    if ("faultOn" in objects) {
      if (!text.includes("{{")) {
        // The parser's own reason can quote the file, which may hold a Secret.
        throw malformed(
          { file: input.name, number: objects.faultOn },
          "this is not valid YAML or JSON.",
          "Correct it, or leave the file out.",
        );
      }
      templates.push(printable(input.name));
      continue;
    }
    for (const { object, line } of objects.filter(({ isList }) => !isList)) {
      count++;
      const manifest = manifestOf(object, `${input.name}:${line}`);
      if (manifest) manifests.push(manifest);
    }
  }

  const skipped = `${plural(templates.length, "template that is", "templates that are")} not YAML (${listOf(templates, 2)})`;
  if (count === 0) {
    const message = `${printable(path)} holds no Kubernetes object${templates.length > 0 ? `, only ${skipped}` : ""}.`;
    throw new Problem(
      "no-manifests",
      message,
      templates.length > 0 ? RENDER : "Check the path, or the command that was piped in.",
    );
  }
  const summary = `${printable(path)}: read ${plural(count, "object")}${templates.length > 0 ? `, and skipped ${skipped}` : ""}.`;
  return { manifests, summary };
}

async function textOf({ name, stream }: FileInput): Promise<string> {
  let text = "";
  for await (const piece of decodeStream(contentOf(name, stream, () => undefined))) {
    text += piece;
    if (text.length > MOST_OBJECT_SIZE) {
      throw overLimit(
        { file: name },
        `it is larger than the limit of ${MOST_OBJECT_SIZE / MIB} MiB.`,
        "Split it into several files.",
      );
    }
  }
  return text;
}
