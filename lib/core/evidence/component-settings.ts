import * as z from "zod";
import { unique } from "@/lib/core/common/collections";
import type { ComponentSettings } from "@/lib/core/model/component-settings";
import { text, texts } from "./fields";
import { READ_FLAG_NAMES } from "./free-text";
import { shared } from "./shared";

export const settingsRecord: z.ZodType<ComponentSettings> = z
  .object({ flags: texts, gates: z.record(text, z.boolean()) })
  .transform(shared);

/** The spellings that Go's strconv.ParseBool takes. */
const GATE = /^\s*(?:kube:)?([A-Z]\w*)\s*=\s*(?:(1|t|T|true|True|TRUE)|0|f|F|false|False|FALSE)\s*$/;

/** The settings in a command line, whose words may also be one script for a shell. */
export function settingsIn(words: readonly string[]): ComponentSettings {
  const line = words.join("\n");
  const names = [...line.matchAll(/(?:^|\s)(--[\w-]+)/g)].map(([, name = ""]) => name);
  const gates = [...line.matchAll(/(?:^|\s)--feature-gates[=\s]["']?((?:[\w:=]|, *)*)/g)]
    .flatMap(([, list = ""]) => list.split(","))
    .flatMap((entry): [string, boolean][] => {
      const [, name, isOn] = GATE.exec(entry) ?? [];
      return name ? [[name, isOn !== undefined]] : [];
    });
  const flags = unique(names.filter((name) => READ_FLAG_NAMES.includes(name)));
  return shared({ flags, gates: Object.fromEntries(gates) });
}
