// The package managers of the systems on which nodes are upgraded in place.
import type { ClusterNode } from "@/lib/core/model/node";
import type { OsName } from "@/lib/core/versions/os";

/** The commands are sent over SSH in double quotes, so a `$` that the node must expand is escaped. */
export interface PackageManager {
  readonly systems: readonly OsName[];
  /** Each minor of Kubernetes has a package repository of its own, which this file names. */
  readonly repositoryFile: string;
  /** Fetches that repository's signing key again, since the copy on the node may have expired. */
  readonly renewKey: string;
  /** Installs `$version` of one of Kubernetes' packages. */
  install(name: string): string;
  /** Updates every package but Kubernetes' own. */
  readonly updateAll: string;
  /** The main command of `updateAll`, shown in the plan's summary. */
  readonly updateCommand: string;
}

const APT_SOURCE = "/etc/apt/sources.list.d/kubernetes.list";
const APT_URL = `\\$(sed -En '/^deb/s|.* (http[^ ]*[^ /])/? .*|\\1|p' ${APT_SOURCE})`;
const APT_KEYRING = `\\$(sed -En '/^deb/s|.*signed-by=([^] ]*).*|\\1|p' ${APT_SOURCE})`;
const YUM_SOURCE = "/etc/yum.repos.d/kubernetes.repo";

const PACKAGE_MANAGERS: readonly PackageManager[] = [
  {
    systems: ["Ubuntu", "Debian", "Raspbian"],
    repositoryFile: APT_SOURCE,
    renewKey: `curl -fsS -Lo Release.key ${APT_URL}/Release.key && sudo gpg --batch --yes --dearmor --output ${APT_KEYRING} Release.key && rm Release.key`,
    install: (name) =>
      `sudo apt-get update && sudo apt-get install -y --allow-change-held-packages '${name}=\${version#v}-*' && sudo apt-mark hold ${name}`,
    updateAll:
      "sudo apt-get update && dpkg --get-selections | grep -E '^kube(adm|let)\\s' | cut -f1 | xargs -r sudo apt-mark hold && sudo apt-get dist-upgrade -y",
    updateCommand: "sudo apt-get dist-upgrade && sudo reboot",
  },
  {
    systems: ["RHEL", "CentOS", "CentOS Stream", "Rocky Linux", "AlmaLinux", "Oracle Linux", "Amazon Linux"],
    repositoryFile: YUM_SOURCE,
    renewKey: `sudo rpm --import \\$(sed -n 's|^gpgkey *= *||p' ${YUM_SOURCE})`,
    install: (name) => `sudo yum install -y --disableexcludes=kubernetes '${name}-\${version#v}-*'`,
    updateAll: "sudo yum update -y --exclude='kube*' --exclude='rke2-*'",
    updateCommand: "sudo yum update --exclude='kube*' && sudo reboot",
  },
];

/** The package manager that all of these nodes use, if they share one. */
export function packageManagerOf(nodes: readonly ClusterNode[]): PackageManager | undefined {
  if (nodes.length === 0) return undefined;
  return PACKAGE_MANAGERS.find(({ systems }) => nodes.every(({ os }) => os.name !== null && systems.includes(os.name)));
}
