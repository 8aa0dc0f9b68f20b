// One entry, so that the two share one copy of Recharts.
export { KubeletBars } from "./kubelet-bars";
export { SpreadBars } from "./spread-bars";
