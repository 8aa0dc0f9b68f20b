import * as z from "zod";
import { detailOf } from "./problem";

/** A schema for text that one of the product's own parsers reads. */
export function parsedBy<T>(parse: (text: string) => T): z.ZodType<T, string> {
  return z.string().transform((text, context) => {
    try {
      return parse(text);
    } catch (error) {
      const { message, hint } = detailOf(error);
      context.addIssue([message, hint].join(" ").trim());
      return z.NEVER;
    }
  });
}
