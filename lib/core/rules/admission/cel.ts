// The only file that imports the CEL library. Rules get `evaluateCel` through their context, and must not import it.
import { Environment } from "@marcbachmann/cel-js";
import { interned } from "@/lib/core/common/interned";
import type { EvaluateCel } from "../rule";

/** `matches` is not evaluated: the library would use a JavaScript RegExp, which unlike RE2 can run for ever. */
const USES_REGEX = /\bmatches\b/;

const environment = new Environment({
  unlistedVariablesAreDyn: true,
  enableOptionalTypes: true,
  limits: { maxAstNodes: 500 },
});

const parsed = interned((expression) => environment.parse(expression));

export const evaluateCel: EvaluateCel = (expression, variables) => {
  if (USES_REGEX.test(expression)) return null;
  try {
    const result: unknown = parsed(expression)(variables);
    return typeof result === "boolean" ? result : null;
  } catch {
    // The expression uses a field that is not known, or a function that Kubernetes adds to CEL.
    return null;
  }
};
