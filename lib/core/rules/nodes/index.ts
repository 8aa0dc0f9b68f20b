import type { Rule } from "../rule";
import { cgroupV1 } from "./cgroup-v1";
import { kernelMinimum } from "./kernel-minimum";
import { nodeImage } from "./node-image";
import { nodeNotReady } from "./node-not-ready";
import { platformHealth } from "./platform-health";
import { platformLimit } from "./platform-limit";
import { runtimeCompat } from "./runtime-compat";
import { standard } from "./standard";

export const NODE_RULES: readonly Rule[] = [
  runtimeCompat,
  nodeImage,
  cgroupV1,
  kernelMinimum,
  nodeNotReady,
  platformLimit,
  platformHealth,
  standard,
];
