// From the Go vulnerability database (CC BY 4.0, see NOTICE).
import { type Advisory, advisories } from "./advisory";

function ghsa(id: string): string {
  return `https://github.com/advisories/GHSA-${id}`;
}

export const CRI_O: readonly Advisory[] = advisories("cri-o", [
  {
    id: "CVE-2022-0811",
    rating: "high",
    summary: "A pod's sysctls can run commands on the host",
    url: ghsa("6x2m-w449-qwx7"),
    from: "1.19",
    fixed: "1.19.6 1.20.7 1.21.6 1.22.3 1.23.2",
  },
  {
    id: "CVE-2022-1708",
    rating: "high",
    summary: "A probe's output can use up the host's memory",
    url: ghsa("fcm2-6c3h-pg6j"),
    fixed: "1.22.5 1.23.3 1.24.1",
  },
  // The sources give a fix on only one branch for the next four, though older branches may have had it too.
  {
    id: "CVE-2022-0532",
    rating: "medium",
    summary: "A pod in the host's namespaces can set the host's sysctls",
    url: ghsa("jqmc-79gx-7g8p"),
    fixed: "1.23.1",
    unverified: true,
  },
  {
    id: "CVE-2022-27652",
    rating: "medium",
    summary: "Containers start with inheritable capabilities",
    url: ghsa("4hj2-r2pm-3hc6"),
    fixed: "1.24.0",
    unverified: true,
  },
  {
    id: "CVE-2022-2995",
    rating: "high",
    summary: "Supplementary groups can get past a group's restrictions",
    url: ghsa("phjr-8j92-w5v7"),
    fixed: "1.25.0",
    unverified: true,
  },
  {
    id: "CVE-2022-4318",
    rating: "medium",
    summary: "An environment variable can add lines to /etc/passwd",
    url: ghsa("cm9x-c3rh-7rc4"),
    fixed: "1.26.0",
    unverified: true,
  },
  {
    id: "CVE-2023-6476",
    rating: "medium",
    summary: "A pod can escape its resource limits on cgroup v2",
    url: ghsa("p4rx-7wvg-fwrc"),
    fixed: "1.27.3 1.28.3 1.29.1",
  },
  {
    id: "CVE-2024-3154",
    rating: "high",
    summary: "A pod's annotations can set any systemd property",
    url: ghsa("2cgq-h8xw-2v5j"),
    fixed: "1.27.6 1.28.6 1.29.4",
  },
  {
    id: "CVE-2024-5154",
    rating: "high",
    summary: "A container can create a link among the host's files",
    url: ghsa("j9hf-98c3-wrm8"),
    from: "1.28.6 1.29.4",
    fixed: "1.28.7 1.29.5 1.30.1",
  },
  {
    id: "CVE-2024-8676",
    rating: "high",
    summary: "A checkpoint can mount the host's files",
    url: ghsa("7p9f-6x8j-gxxp"),
    fixed: "1.29.11 1.30.8 1.31.3",
  },
  // For the advisories below, the first fixed patch is known only on 1.36. The patches given for 1.34 and 1.35 came out
  // later, so earlier ones may have the fix too. Whether branches before 1.34 are affected is not known.
  {
    id: "CVE-2026-17113",
    rating: "medium",
    summary: "An image's environment can crash the runtime",
    from: "1.34",
    fixed: "1.34.15 1.35.10 1.36.4",
    unverified: true,
  },
  {
    id: "CVE-2026-62146",
    rating: "high",
    summary: "A pod's metadata can expose the runtime to its containers",
    from: "1.34",
    fixed: "1.34.15 1.35.10 1.36.4",
    unverified: true,
  },
  {
    id: "CVE-2026-15801",
    rating: "high",
    summary: "A checkpoint can change the host's files",
    from: "1.34",
    fixed: "1.34.15 1.35.10 1.36.6",
    unverified: true,
  },
  {
    id: "CVE-2026-92574",
    rating: "high",
    summary: "A checkpoint can restore privileges that the pod lacks",
    from: "1.34",
    fixed: "1.34.15 1.35.10 1.36.6",
    unverified: true,
  },
  {
    id: "CVE-2026-76061",
    rating: "medium",
    summary: "A link can lead a mount out of bind_mount_prefix",
    from: "1.34",
    fixed: "1.34.15 1.35.10 1.36.6",
    unverified: true,
  },
]);
