import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { runScript } from "../support/run-script";
import { POOLS, planScript, populate, type Reply, test, upgradePool } from "./stand-in";

const [OLD, NEW] = ["1.33.4-gke.100", "1.34.3-gke.200"];
const LOCATION = "/v1/projects/acme/locations/europe-west4";

interface Update {
  desiredMasterVersion?: string;
  desiredNodePoolId?: string;
  desiredNodeVersion?: string;
}

test("the whole GKE script, with the real gcloud", async ({ startCluster, standIn }) => {
  const cluster = await startCluster({ minor: 33 });
  const authority = await populate(cluster, "cloud.google.com/gke-nodepool", `v${OLD}`);

  let reportedAuthority = authority;
  let currentMasterVersion = OLD;
  let cgroupMode = "CGROUP_MODE_V2";
  /** What the next polls answer. Once they are used up, the operation takes effect and is done. */
  let polls: Reply[] = [];
  let started: string[] = [];
  let takeEffect = (): Promise<void> => Promise.resolve();
  const operation = (more: object): Reply => [
    200,
    { name: `operation-${started.length}`, zone: "europe-west4", selfLink: `${LOCATION}/operations/x`, ...more },
  ];
  const start = (what: string, effect: () => Promise<void>): Reply => {
    started.push(what);
    takeEffect = effect;
    return operation({ status: "RUNNING" });
  };
  const upgradeControlPlane = async (): Promise<void> => {
    await cluster.restart({ minor: 34 });
    currentMasterVersion = NEW;
  };
  const described = (): object => ({
    name: "shop",
    location: "europe-west4",
    status: "RUNNING",
    currentMasterVersion,
    currentNodeVersion: OLD,
    currentNodeCount: POOLS.length,
    masterAuth: { clusterCaCertificate: reportedAuthority },
    maintenancePolicy: { resourceVersion: "1" },
    nodePools: POOLS.map((name) => ({ name, version: OLD, config: { linuxNodeConfig: { cgroupMode } } })),
  });
  const url = await standIn({
    [`GET ${LOCATION}/serverConfig`]: () => [
      200,
      { defaultClusterVersion: OLD, validMasterVersions: [NEW, OLD], validNodeVersions: [NEW, OLD] },
    ],
    [`GET ${LOCATION}/clusters/shop`]: () => [200, described()],
    [`POST ${LOCATION}/clusters/shop:setMaintenancePolicy`]: () => {
      started.push("exclusion");
      return operation({ name: "exclusion", status: "DONE" });
    },
    [`PUT ${LOCATION}/clusters/shop`]: ({ update }: { update: Update }) => {
      const { desiredMasterVersion, desiredNodePoolId: pool, desiredNodeVersion: version } = update;
      return pool
        ? start(`${pool} ${version}`, () => upgradePool(cluster, pool, `v${version}`))
        : start(`control plane ${desiredMasterVersion}`, upgradeControlPlane);
    },
    [`GET ${LOCATION}/operations/exclusion`]: () => operation({ name: "exclusion", status: "DONE" }),
    [`GET ${LOCATION}/operations/.+`]: async () =>
      polls.shift() ?? takeEffect().then(() => operation({ status: "DONE" })),
  });
  const tokenFile = path.join(cluster.dir, "token");
  writeFileSync(tokenFile, "dummy");
  const env = {
    CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER: `${url}/`,
    CLOUDSDK_AUTH_ACCESS_TOKEN_FILE: tokenFile,
    CLOUDSDK_CONFIG: path.join(cluster.dir, "gcloud"),
    CLOUDSDK_CORE_CHECK_GCE_METADATA: "false",
    CLOUDSDK_CORE_DISABLE_USAGE_REPORTING: "true",
    CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK: "true",
  };
  const kubeconfig = cluster.kubeconfigFor({ name: "gke_acme_europe-west4_shop" });
  const run = async (script: string) => {
    started = [];
    return { ...(await runScript(script, { env, tools: ["gcloud"] })), started };
  };
  const upgrade = await planScript(kubeconfig, "--fill", "END_TIME=2099-01-31T00:00:00Z");

  await test.step("starts nothing on a cluster that only has the same name", async () => {
    reportedAuthority = btoa("another authority");
    expect(await run(upgrade)).toMatchObject({ code: 1, started: [], stderr: expect.stringContaining("the project") });
    reportedAuthority = authority;
  });

  await test.step("starts nothing on the way to 1.35 while a pool is pinned to cgroup v1", async () => {
    cgroupMode = "CGROUP_MODE_V1";
    const far = await planScript(kubeconfig, "--target", "1.35", "--fill", "END_TIME=2099-01-31T00:00:00Z");
    expect(await run(far)).toMatchObject({
      code: 1,
      started: [],
      stderr: expect.stringContaining("pinned to cgroup v1"),
    });
    cgroupMode = "CGROUP_MODE_V2";
  });

  await test.step("stops at a failed operation, with its name and its cause", async () => {
    const message = "The quota is used up.";
    polls = [operation({ name: "operation-2", status: "DONE", statusMessage: message, error: { code: 8, message } })];
    expect(await run(upgrade)).toMatchObject({
      code: 1,
      started: ["exclusion", "control plane 1.34"],
      stderr: expect.stringMatching(/operation-2.*The quota is used up\..*Step stopped/s),
    });
  });

  await test.step("outlasts a failed poll, and upgrades everything in order", async () => {
    polls = [[400, { error: { code: 400, message: "Try again." } }], operation({ status: "RUNNING" })];
    expect(await run(upgrade)).toMatchObject({
      code: 0,
      started: ["exclusion", "control plane 1.34", `batch ${NEW}`, `web ${NEW}`],
      stdout: expect.stringMatching(/batch-1 +Ready .* v1\.34\.3.*\nweb-1 +Ready .* v1\.34\.3/),
    });
  });

  await test.step("rolls one pool, and always names its version", async () => {
    const roll = await planScript(kubeconfig, "--target", "current", "--roll", "web");
    expect(await run(roll)).toMatchObject({ code: 0, started: [`web ${NEW}`] });
  });
});
