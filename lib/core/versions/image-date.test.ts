import { expect, test } from "vitest";
import { imageDateOf } from "./image-date";
import { parseOsImage } from "./os";

test.each([
  ["Amazon Linux 2023.12.20260930", "ami-0abc", "2026-09-30"],
  ["Red Hat Enterprise Linux CoreOS 411.86.202210201510-0 (Ootpa)", null, "2022-10-20"],
  ["Red Hat Enterprise Linux CoreOS 9.6.20250715-0 (Plow)", null, "2025-07-15"],
  ["Fedora CoreOS 44.20260523.3.1", null, "2026-05-23"],
  ["Bottlerocket (EKS Auto, Standard) 2025.7.18 (aws-k8s-1.32-standard)", null, "2025-07-18"],
  ["Ubuntu 22.04.4 LTS", "AKSUbuntu-2204gen2containerd-202405.27.0", "2024-05-27"],
  ["Ubuntu 16.04.6 LTS", "AKSUbuntu-1604-2020.03.05", "2020-03-05"],
  ["Ubuntu 22.04.5 LTS", "AKSUbuntu-2204gen2containerd-202410.27.0-2024.12.01", "2024-12-01"],
  ["Windows Server 2022 Datacenter", "AKSWindows-2022-containerd-20348.3207.250214", "2025-02-14"],
  ["Bottlerocket OS 1.15.0 (aws-k8s-1.26)", null, null],
  ["Red Hat Enterprise Linux 9.2023.29.2 (Plow)", null, null],
  ["Amazon Linux 2", "ami-0abc", null],
  ["Amazon Linux 2023.1.20230231", null, null],
  ["Container-Optimized OS from Google", null, null],
])("%s with the image %s is of %s", (os, image, date) => {
  expect(imageDateOf(parseOsImage(os), image)).toBe(date);
});
