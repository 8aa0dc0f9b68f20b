import * as z from "zod";
import { parsedBy } from "@/lib/core/common/parsed-by";
import { asAssumed } from "@/lib/core/model/server-version";
import { parseControlPlane } from "@/lib/sources/file/control-plane";
import { ATTACHMENT_KINDS } from "@/lib/uploads/attachment";
import type { UploadLayout } from "@/lib/uploads/split-upload";
import { toggle, wholeNumber } from "./parameters";
import { json } from "./reply";
import { route } from "./route";

const MOST_MANIFEST_BYTES = 32 * 1024 * 1024;

const layoutParameters = z.strictObject({
  manifest: wholeNumber(MOST_MANIFEST_BYTES)
    .optional()
    .describe("In place of file: the size of the JSON list of files that starts the body"),
  file: z
    .array(z.string().regex(/^\d+:.{1,255}$/, "expected BYTES:NAME."))
    .max(100)
    .default([])
    .describe("BYTES:NAME of each file, if the body holds several one after another"),
});

function layoutOf({ manifest, file }: z.output<typeof layoutParameters>): UploadLayout {
  const parts = file.map((text) => ({ bytes: Number.parseInt(text, 10), name: text.slice(text.indexOf(":") + 1) }));
  return { manifest, parts };
}

const importParameters = z.strictObject({
  controlPlane: z.string().optional().describe("The control plane's version, such as 1.34"),
  complete: toggle.describe("1 says that the files are full lists, from all namespaces and with no filter"),
  addTo: z.string().optional().describe("The name of an import to which the files are added"),
  ...layoutParameters.shape,
});

const attachParameters = z.strictObject({
  kind: z.enum(ATTACHMENT_KINDS).describe("Rendered manifests, or an earlier check's JSON"),
  ...layoutParameters.shape,
});

const controlPlaneParameters = z.strictObject({
  cluster: z.string(),
  version: parsedBy(parseControlPlane),
  assumed: toggle,
});

export const importRoutes = {
  "POST /api/v1/imports": route(importParameters, async ({ imports }, { addTo, ...asked }, body) => {
    const details = { controlPlane: asked.controlPlane || undefined, complete: asked.complete, ...layoutOf(asked) };
    return json(await (addTo === undefined ? imports.add(body, details) : imports.addTo(addTo, body, details)), 201);
  }),

  "POST /api/v1/attachments": route(attachParameters, async ({ imports }, { kind, ...layout }, body) => {
    const { cluster: name } = await imports.add(body, { attach: kind, ...layoutOf(layout) });
    return json({ name }, 201);
  }),

  "POST /api/ui/control-plane": route(controlPlaneParameters, (fleet, { cluster, version, assumed }) => {
    fleet.selectOne(cluster).setServerVersion(assumed ? asAssumed(version) : version);
  }),
};
