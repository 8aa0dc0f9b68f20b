import { type AddonDefinition, releases } from "./definition";

export const DELIVERY: readonly AddonDefinition[] = [
  {
    name: "argo-cd",
    title: "Argo CD",
    images: ["argoproj/argocd"],
    source: "https://argo-cd.readthedocs.io/en/stable/operator-manual/tested-kubernetes-versions/",
    asOf: "2026-08-22",
    reviewedThrough: 36,
    claim: "tested",
    alsoSidecar: true,
    releases: releases(
      ["2.9", 25, 28, { end: "2024-08-05" }],
      ["2.10", 25, 28, { end: "2024-11-04" }],
      ["2.11", 25, 29, { end: "2025-02-03" }],
      ["2.12", 26, 29, { end: "2025-05-06" }],
      ["2.13", 27, 30, { end: "2025-08-13" }],
      ["2.14", 28, 31, { end: "2025-11-04" }],
      ["3.0", 29, 32, { end: "2026-02-02" }],
      ["3.1", 31, 34, { end: "2026-05-05" }],
      ["3.2", 31, 34, { end: "2026-08-04" }],
      ["3.3", 32, 35],
      ["3.4", 32, 35],
      ["3.5", 33, 36],
    ),
  },
  {
    name: "flux",
    title: "Flux",
    images: ["fluxcd/source-controller", "fluxcd/kustomize-controller"],
    source: "https://fluxcd.io/flux/installation/#prerequisites",
    asOf: "2026-08-07",
    reviewedThrough: 36,
    claim: "supported",
    // These controllers' 1.N comes with Flux 2.N. Their patch numbers are their own.
    versionInTag: { pattern: /^v?1\.(\d+).*/, replacement: "2.$1" },
    releases: releases(
      ["2.2", 26, null, { end: "2025-02-20" }],
      ["2.3", 28, null, { end: "2025-05-29" }],
      ["2.4", 28, null, { end: "2025-09-30" }],
      ["2.5", 30, null, { end: "2026-02-24" }],
      ["2.6", 31, null, { end: "2026-06-30" }],
      ["2.7", 32, null],
      ["2.8", 33, null],
      ["2.9", 33, null],
    ),
  },
];
