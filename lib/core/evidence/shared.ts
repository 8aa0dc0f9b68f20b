import { interned } from "@/lib/core/common/interned";

const parse = interned<unknown>(JSON.parse);

/**
 * Deduplicates a JSON value to save memory: equal values, such as the labels of a workload's replicas, become one
 * object.
 */
export function shared<Value>(value: Value): Value {
  return parse(JSON.stringify(value)) as Value;
}
