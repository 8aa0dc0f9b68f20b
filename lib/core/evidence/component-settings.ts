import * as z from "zod";
import { unique } from "@/lib/core/common/collections";
import type { ComponentSettings } from "@/lib/core/model/component-settings";
import { text, texts } from "./fields";
import { READ_FLAG_NAMES, REMOVED_VALUES } from "./free-text";
import { shared } from "./shared";

export const settingsRecord: z.ZodType<ComponentSettings> = z
  .object({ flags: texts, gates: z.record(text, z.boolean()) })
  .transform(shared);

/** The spellings that Go's strconv.ParseBool takes. */
const GATE = /^\s*(?:kube:)?([A-Z]\w*)\s*=\s*(?:(1|t|T|true|True|TRUE)|0|f|F|false|False|FALSE)\s*$/;

/** The flags and feature gates in a command line. One of the words may be a whole shell script, as after `sh -c`. */
export function settingsIn(words: readonly string[]): ComponentSettings {
  const line = words.join("\n");
  const names = [...line.matchAll(/(?:^|\s)(--[\w-]+)/g)].map(([, name = ""]) => name);
  const gates = valuesOf("--feature-gates", line).flatMap((entry): [string, boolean][] => {
    const [, name, isOn] = GATE.exec(entry) ?? [];
    return name ? [[name, isOn !== undefined]] : [];
  });
  const values = REMOVED_VALUES.filter((removed) => {
    const [flag = "", value] = removed.split("=");
    return valuesOf(flag, line).some((given) => given.trim() === value);
  });
  const flags = unique([...names.filter((name) => READ_FLAG_NAMES.includes(name)), ...values]);
  return shared({ flags, gates: Object.fromEntries(gates) });
}

/** Each item of the comma-separated lists that a command line gives to a flag. */
export function valuesOf(flag: string, line: string): string[] {
  const uses = line.matchAll(new RegExp(`(?:^|\\s)${flag}[=\\s]["']?((?:[\\w:=.]|, *)*)`, "g"));
  return [...uses].flatMap(([, list = ""]) => list.split(","));
}
