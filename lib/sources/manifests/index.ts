import { Problem } from "@/lib/core/common/problem";
import { listOf, plural, printable } from "@/lib/core/common/text";
import { type Manifest, type ManifestReading, manifestOf } from "@/lib/core/evidence/manifest";
import { type FileInput, textOf } from "../file/bytes";
import { MOST_OBJECT_SIZE } from "../file/limits";
import { withPlainSpaces } from "../file/lines";
import { malformed } from "../file/refusals";
import { objectsIn } from "./documents";
import { mayBeManifest } from "./file-names";

const CORRECT = "Correct it, or leave the file out.";
const CHECK_PATH = "Check the path, or the command that was piped in.";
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
    const text = await textOf(input, MOST_OBJECT_SIZE);
    if (input.folder !== undefined && !text.includes("apiVersion")) continue;
    // Text from a web page has code fences and non-breaking spaces. A valid file may need such a space as it is.
    const cleaned = withPlainSpaces(text).replace(/^```.*/gm, "---");
    let objects = objectsIn(cleaned);
    if ("faultOn" in objects && cleaned !== text) objects = objectsIn(text);
    if ("faultOn" in objects) {
      // The parser's own reason can quote the file, which may hold a Secret.
      const place = { file: input.name, number: objects.faultOn };
      if (!text.includes("{{")) throw malformed(place, "this is not valid YAML or JSON.", CORRECT);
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
    throw new Problem("no-manifests", message, templates.length > 0 ? RENDER : CHECK_PATH);
  }
  const summary = `${printable(path)}: read ${plural(count, "object")}${templates.length > 0 ? `, and skipped ${skipped}` : ""}.`;
  return { manifests, summary };
}
