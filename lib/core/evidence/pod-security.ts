// Judges a spec by the Pod Security Standards. Only the outcome is kept, which is far smaller than the fields.
// https://kubernetes.io/docs/concepts/security/pod-security-standards/
import * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import type { Violation } from "@/lib/core/model/pod-security";
import { POD_SECURITY_LEVELS } from "@/lib/core/model/pod-security";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { AdmittedSpec } from "./admission-fields";
import { APPARMOR_ANNOTATION } from "./free-text";

export const violationsRecord: z.ZodType<readonly Violation[]> = z.array(
  z.object({
    control: z.string(),
    level: z.enum(POD_SECURITY_LEVELS),
    from: z.number().optional(),
    until: z.number().optional(),
  }),
);

const BASELINE_CAPABILITIES: ReadonlySet<string> = new Set([
  ...["AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE"],
  ...["SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"],
]);
const RESTRICTED_VOLUMES: ReadonlySet<string> = new Set([
  ...["configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim"],
  ...["projected", "secret"],
]);
const CONFINED: ReadonlySet<string | undefined> = new Set(["RuntimeDefault", "Localhost"]);

/** The SELinux types and sysctls that the baseline level allows, each by the first minor that allows it. */
const SELINUX_TYPES = allowedSince({
  0: ["", "container_t", "container_init_t", "container_kvm_t"],
  31: ["container_engine_t"],
});
const SYSCTLS = allowedSince({
  0: [
    ...["kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.tcp_syncookies"],
    ...["net.ipv4.ping_group_range", "net.ipv4.ip_unprivileged_port_start"],
  ],
  27: ["net.ipv4.ip_local_reserved_ports"],
  29: ["keepalive_time", "fin_timeout", "keepalive_intvl", "keepalive_probes"].map((name) => `net.ipv4.tcp_${name}`),
  32: ["net.ipv4.tcp_rmem", "net.ipv4.tcp_wmem"],
  37: ["net.ipv4.tcp_slow_start_after_idle", "net.ipv4.tcp_notsent_lowat"],
});

function allowedSince(byMinor: Readonly<Record<Minor, readonly string[]>>): ReadonlyMap<string, Minor> {
  return new Map(Object.entries(byMinor).flatMap(([minor, names]) => names.map((name) => [name, Number(minor)])));
}

export function violationsOf(spec: AdmittedSpec, annotations: Labels = {}): Violation[] {
  return [...baselineViolations(spec, annotations), ...restrictedViolations(spec)];
}

/** From 1.35, a pod in a user namespace of its own may be root there. */
function userNamespaceExemption({ hostUsers }: AdmittedSpec): Pick<Violation, "until"> {
  return hostUsers === false ? { until: 35 } : {};
}

function baselineViolations(spec: AdmittedSpec, annotations: Labels): Violation[] {
  const containers = allContainersOf(spec);
  const ofContainers = containers.flatMap(({ securityContext }) => securityContext ?? []);
  const contexts = [spec.securityContext ?? {}, ...ofContainers];
  const found: Violation[] = [];
  const forbid = (control: string, broken: boolean | undefined, minors?: Pick<Violation, "from" | "until">): void => {
    if (broken) found.push({ control, level: "baseline", ...minors });
  };
  const allowOnly = (control: string, allowed: ReadonlyMap<string, Minor>, values: readonly string[]): void => {
    const until = values.reduce((last, value) => Math.max(last, allowed.get(value) ?? Number.POSITIVE_INFINITY), 0);
    forbid(control, until > 0, Number.isFinite(until) ? { until } : {});
  };

  const isPrivileged = ofContainers.some(({ privileged }) => privileged);
  const addsCapability = ofContainers.some(({ capabilities }) =>
    capabilities?.add?.some((each) => !BASELINE_CAPABILITIES.has(each)),
  );
  const usesHostPort = containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort));
  const usesHostPath = spec.volumes?.some(({ type }) => type === "hostPath");
  const isHostProcess = contexts.some(({ windowsOptions }) => windowsOptions?.hostProcess);
  const escapesSeccomp = contexts.some(({ seccompProfile }) => seccompProfile && !CONFINED.has(seccompProfile.type));
  const escapesAppArmor =
    contexts.some(({ appArmorProfile }) => appArmorProfile && !CONFINED.has(appArmorProfile.type)) ||
    Object.entries(annotations).some(
      ([key, value]) => key.startsWith(APPARMOR_ANNOTATION) && !/^(runtime\/default$|localhost\/|$)/.test(value),
    );
  const probesHost = containers
    .flatMap((each) => [
      each.livenessProbe,
      each.readinessProbe,
      each.startupProbe,
      each.lifecycle?.postStart,
      each.lifecycle?.preStop,
    ])
    .some((handler) => handler?.httpGet?.host || handler?.tcpSocket?.host);
  const seLinux = contexts.flatMap(({ seLinuxOptions }) => seLinuxOptions ?? []);
  // Setting a user or a role is never allowed, so it is treated as a type that is not on the allowed list.
  const seLinuxTypes = seLinux.map(({ type = "", user, role }) => (user || role ? "user or role" : type));
  const sysctls = spec.securityContext?.sysctls?.map(({ name = "" }) => name) ?? [];

  forbid("host namespaces", spec.hostNetwork || spec.hostPID || spec.hostIPC);
  forbid("privileged", isPrivileged);
  forbid("non-default capabilities", addsCapability);
  forbid("hostPath volumes", usesHostPath);
  forbid("hostPort", usesHostPort);
  forbid("hostProcess", isHostProcess);
  forbid("forbidden AppArmor profile", escapesAppArmor);
  forbid("seccompProfile", escapesSeccomp, { from: 19 });
  forbid("procMount", unmasksProc(spec), userNamespaceExemption(spec));
  forbid("probe or lifecycle host", probesHost, { from: 34 });
  allowOnly("seLinuxOptions", SELINUX_TYPES, seLinuxTypes);
  allowOnly("forbidden sysctls", SYSCTLS, sysctls);
  return found;
}

function allContainersOf({
  initContainers = [],
  containers = [],
}: AdmittedSpec): NonNullable<AdmittedSpec["containers"]> {
  return [...initContainers, ...containers];
}

function unmasksProc(spec: AdmittedSpec): boolean {
  return allContainersOf(spec).some(({ securityContext }) => securityContext?.procMount === "Unmasked");
}

function restrictedViolations(spec: AdmittedSpec): Violation[] {
  const pod = spec.securityContext ?? {};
  const containers = allContainersOf(spec).map((each) => each.securityContext ?? {});
  const found: Violation[] = [];
  const forbid = (control: string, broken: boolean | undefined, minors?: Pick<Violation, "from" | "until">): void => {
    if (broken) found.push({ control, level: "restricted", ...minors });
  };
  const linuxOnly = spec.os?.name === "windows" ? { until: 25 } : {};

  const mayEscalate = containers.some(({ allowPrivilegeEscalation }) => allowPrivilegeEscalation !== false);
  const keepsCapability = containers.some(
    ({ capabilities }) =>
      !capabilities?.drop?.includes("ALL") || capabilities.add?.some((each) => each !== "NET_BIND_SERVICE"),
  );
  const hasOtherVolume = spec.volumes?.some(({ type }) => type !== undefined && !RESTRICTED_VOLUMES.has(type));
  const mayBeRoot =
    pod.runAsNonRoot === false || containers.some(({ runAsNonRoot }) => !(runAsNonRoot ?? pod.runAsNonRoot));
  const isRoot = [pod, ...containers].some(({ runAsUser }) => runAsUser === 0);
  const lacksSeccomp = containers.some(
    ({ seccompProfile }) => !CONFINED.has((seccompProfile ?? pod.seccompProfile)?.type),
  );

  forbid("allowPrivilegeEscalation != false", mayEscalate, { from: 8, ...linuxOnly });
  forbid("unrestricted capabilities", keepsCapability, { from: 22, ...linuxOnly });
  forbid("restricted volume types", hasOtherVolume);
  forbid("runAsNonRoot != true", mayBeRoot, userNamespaceExemption(spec));
  forbid("runAsUser=0", isRoot, { from: 23, ...userNamespaceExemption(spec) });
  forbid("seccompProfile", lacksSeccomp, { from: 19, ...linuxOnly });
  forbid("procMount", unmasksProc(spec), { from: 35 });
  return found;
}
