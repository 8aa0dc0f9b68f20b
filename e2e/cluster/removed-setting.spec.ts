import { execFileSync } from "node:child_process";
import { kubeadmConfigMaps } from "@/lib/testing/kubeadm";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { TestCluster } from "../support/cluster";
import { runCollectScript } from "../support/collect";
import { expect, test } from "../support/fixtures";
import { clusterTools, needs } from "../support/needs";
import { flagDisagreements, gateDisagreements } from "../support/settings-oracle";
import { runSkewboard } from "../support/skewboard";
import { ensureTool } from "../support/tools";

needs(...clusterTools(32, 33), "kubeadm-1.32", "kubectl-1.34");

test("the tables agree with the API servers of 1.32 and 1.33; npm run test:settings tries the rest", () => {
  expect([...gateDisagreements(33), ...flagDisagreements("kube-apiserver", 33)]).toEqual([]);
});

test("kubeadm's defaults raise nothing, and a removed flag or gate blocks, live and collected", async () => {
  const print = ["config", "print", "init-defaults", "--component-configs=KubeletConfiguration,KubeProxyConfiguration"];
  const defaults = execFileSync(ensureTool("kubeadm-1.32"), print, { encoding: "utf8", stdio: "pipe" }).split("---\n");
  const bodyOf = (kind: string) =>
    defaults.find((each) => each.includes(`kind: ${kind}\n`))?.replace(/^(apiVersion|kind): .*\n/gm, "") ?? "[";
  const documents = {
    cluster: bodyOf("ClusterConfiguration"),
    kubelet: bodyOf("KubeletConfiguration"),
    kubeProxy: bodyOf("KubeProxyConfiguration"),
  };

  const cluster = await TestCluster.start({ minor: 32 });
  const resultOf = async (source: string[], input?: string) => {
    const [{ findings, passed }] = JSON.parse(
      (await runSkewboard(["check", "-o", "json", ...source], { input })).stdout,
    ).results;
    const found = findings.filter(({ rule }) => rule === "removed-setting");
    return [
      passed.includes("removed-setting"),
      ...found.map(({ severity, subject }) => `${severity} ${subject}`).sort(),
    ];
  };
  const live = ["--kubeconfig", cluster.kubeconfig];
  try {
    await cluster.create(
      rawNode("a", { kubelet: "v1.32.3" }),
      rawComponentPod("kube-apiserver", "a", "v1.32.3", ["kube-apiserver", "--secure-port=6443"]),
      ...kubeadmConfigMaps(documents),
    );
    expect(await resultOf(live)).toEqual([true]);

    await cluster.kubectl("delete", "configmap", "kubeadm-config", "kubelet-config", "kube-proxy", "-n", "kube-system");
    const [kubeadmConfig, kubeletConfig] = kubeadmConfigMaps({
      version: "v1beta3",
      cluster:
        "apiServer:\n  extraArgs:\n    cloud-config: /cloud.conf\n    enable-admission-plugins: NodeRestriction,SecurityContextDeny\n    feature-gates: AppArmor=true",
      kubelet: `${documents.kubelet}featureGates:\n  SidecarContainers: false`,
    });
    const words = ["kube-apiserver", "--cloud-provider", "external", "--feature-gates=CPUManager=true"];
    await cluster.create(kubeadmConfig, kubeletConfig, rawComponentPod("kube-apiserver", "b", "v1.32.3", words));
    const subjects = [
      "--cloud-config",
      "--cloud-provider",
      "--enable-admission-plugins=SecurityContextDeny",
      "AppArmor",
      "CPUManager",
      "SidecarContainers",
    ];
    const blocked = [false, ...subjects.map((subject) => `blocker ${subject}`)];
    expect(await resultOf(live)).toEqual(blocked);
    expect(await resultOf(["-f", "-"], (await runCollectScript(cluster)).file)).toEqual(blocked);
  } finally {
    await cluster.stop();
  }
});

test("of --cloud-provider, the collect script saves only a value that a release removes", async ({ startCluster }) => {
  const cluster = await startCluster({ minor: 32 });
  const given = [
    ["--cloud-provider=aws"],
    ["--cloud-provider", "gce"],
    ["--cloud-provider=hunter2"],
    ["--cloud-provider", "hunter2"],
  ];
  const extraArgs = (value: string) => `\n  extraArgs:\n    cloud-provider: ${value}\n`;
  await cluster.create(
    ...given.map((words, index) => rawComponentPod("kube-controller-manager", `n${index}`, "v1.32.3", words)),
    ...kubeadmConfigMaps({
      version: "v1beta3",
      cluster: `apiServer:${extraArgs("hunter2")}controllerManager:${extraArgs("azure")}`,
    }),
  );
  const { file } = await runCollectScript(cluster);
  for (const saved of ['"--cloud-provider=aws"', '"--cloud-provider=gce"', '"value":"azure"'])
    expect(file).toContain(saved);
  expect(file).not.toContain("hunter2");
});
