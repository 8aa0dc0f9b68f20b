// What each subject may be compared with.
import { isDay } from "@/lib/core/versions/image-date";
import { parseKernelBuild } from "@/lib/core/versions/kernel-build";
import { parseOsImage } from "@/lib/core/versions/os";
import { isEquality, type Operator, type Subject } from "./condition";

export interface Mistake {
  readonly expected: string;
  readonly hint: string;
}

/** Gives the value in its usual spelling, or what is wrong with it. */
type ValueReader = (text: string, operator: Operator) => string | Mistake;

function numbersIn(text: string): number[] | undefined {
  return /^v?(\d{1,9}(?:\.\d{1,9}){0,2})$/i.exec(text)?.[1]?.split(".").map(Number);
}

const version: ValueReader = (text) =>
  numbersIn(text)?.join(".") ?? {
    expected: "a version",
    hint: "Give one to three numbers and no suffix, such as 1.33 or 1.7.29.",
  };

const kubernetesVersion: ValueReader = (text, operator) =>
  // "kubelet<33" is a typo for 1.33, and would match every node.
  (numbersIn(text)?.[0] ?? 0) > 2
    ? { expected: "a Kubernetes version", hint: "Include the major version, as in 1.33." }
    : version(text, operator);

/**
 * Security notices give package versions, such as Ubuntu's 6.8.0-117.117 and Debian's 6.1.158-1. Nodes report these
 * kernels in another form.
 */
const KERNEL_PACKAGE = /^\d+\.\d+\.(0-\d{1,4}\.\d+(~[\d.]+)?(-[a-z].*)?|[1-9]\d*-\d+)$/;

const kernel: ValueReader = (text) => {
  const hint = "Give up to three numbers, such as 6.1.150, or a build as uname -r prints it: 6.8.0-117-generic.";
  if (KERNEL_PACKAGE.test(text)) return { expected: "a kernel build and not a package's version", hint };
  return numbersIn(text)?.join(".") ?? (parseKernelBuild(text) ? text : { expected: "a version", hint });
};

const os: ValueReader = (text, operator) =>
  (isEquality(operator) ? text !== "" : parseOsImage(text).version !== null)
    ? text
    : {
        expected: "a distribution and its release",
        hint: 'Put them in quotes, as in os<"Bottlerocket OS 1.50.0" or os="Ubuntu 22*".',
      };

const name =
  (expected: string, example: string): ValueReader =>
  (text, operator) =>
    text !== "" && isEquality(operator) ? text : { expected, hint: `It can only be = or !=, as in ${example}.` };

const day: ValueReader = (text) => (isDay(text) ? text : { expected: "a day", hint: "Write it like 2026-11-07." });

const days: ValueReader = (text) => {
  const [, count, unit] = /^(\d{1,5})([dw])$/.exec(text.toLowerCase()) ?? [];
  if (!count) return { expected: "a number of days", hint: "Write it like 30d, or 4w for weeks." };
  return `${Number(count) * (unit === "w" ? 7 : 1)}d`;
};

export const VALUE_READERS: Readonly<Record<Subject, ValueReader>> = {
  kubelet: kubernetesVersion,
  kubeProxy: kubernetesVersion,
  kernel,
  containerd: version,
  "cri-o": version,
  docker: version,
  os,
  nodeImage: name("an image's name", "nodeImage!=ami-0abc*"),
  imageDate: day,
  imageAge: days,
  age: days,
  advisory: name("an advisory's id", "advisory=CVE-2024-10220"),
};
