// What a new pin asks. Each pin keeps its own questions, so a change here leaves the earlier releases' alone.

/** For each key, a value that the node legacy-1 of blocked.txt.gz has. */
const KEYS = {
  cluster: "blocked.txt.gz",
  name: "legacy-1",
  pool: "legacy",
  poolOrRole: "legacy",
  role: "worker",
  zone: "zone-b",
  instanceType: "small",
  arch: "arm64",
  status: "Ready,SchedulingDisabled",
  skew: "too-old",
  kubelet: "v1.30.14",
  kubeletMinor: "1.30",
  kubeProxy: "v1.30.14",
  kernel: "5.15.0-139-generic",
  os: "Ubuntu 20.04.6 LTS",
  runtime: "containerd://1.7.29",
  stack: "v1.30.14 | v1.30.14 | 5.15.0-139-generic | Ubuntu 20.04.6 LTS | containerd://1.7.29",
  rule: "kubelet-skew",
  severity: "blocker",
  "label:team": "legacy",
};

export const COMMANDS: readonly string[] = [
  ...["serve", "nodes", "addons", "check", "fleet", "snapshot", "verify", "diff", "lifecycle update"].map(
    (command) => `${command} --help`,
  ),
  "--help",
  "--version",

  "nodes --demo",
  "nodes -f blocked.txt.gz -o json",
  "nodes -f blocked.txt.gz -o csv",
  "nodes -f blocked.txt.gz --config settings.yaml --group-by pool -o json",
  "nodes -f blocked.txt.gz --filter skew=too-old --filter skew=behind -o json",
  "nodes -f blocked.txt.gz --search web-2 -l team=web -o json",
  "nodes -f nodes.csv -o csv",
  "nodes -f - -o json < table.txt",
  "nodes -f blocked.txt.gz --where containerd<2 -o json",
  "nodes -f blocked.txt.gz --where kubelet>=1.33 --sort -kernel -o csv",
  "nodes -f table.txt --where kubeProxy<1.34 --uncompared -o json",
  "nodes -f blocked.txt.gz --where nonsense<1",
  "nodes -f blocked.json.gz -o json",

  "addons -f blocked.txt.gz -o json",
  "addons -f blocked.txt.gz --target next -o csv",
  "addons -f unknown.txt.gz -o json",
  "fleet -f blocked.txt.gz --config settings.yaml -o json",
  "fleet -f ready.txt.gz -o csv",
  "fleet -f ready.txt.gz -o markdown",
  "snapshot -f ready.txt.gz",
  "snapshot -f ready.txt.gz --save",

  "diff ready.json.gz ready.json.gz",
  "diff ready.json.gz blocked.json.gz -o json",
  "diff ready.json.gz blocked.json.gz -o csv",
  "diff ready.txt.gz blocked.txt.gz -o markdown",
  "diff absent.json ready.json.gz",

  "verify -f ready.txt.gz --target 1.34 -o json",
  "verify -f blocked.txt.gz --target 1.34.3 --baseline ready.json.gz -o json",
  "verify -f blocked.txt.gz --target current --baseline ready.json.gz -o junit",
  "verify -f upgraded.txt.gz --target 1.34 --baseline ready.json.gz -o json",
  "verify -f upgraded.txt.gz --target 1.34 --baseline ready.json.gz -o markdown",
  "verify -f upgraded.txt.gz --target 1.34 --baseline blocked.json.gz -o json",
  "verify -f upgraded.txt.gz --target 1.34 --baseline blocked.json.gz --accept shop/db -o json",
  "verify -f unknown.txt.gz --target 1.33",
  "verify -f ready.txt.gz",

  // The gates: a pipeline that passed or failed on these files must go on doing so.
  "check -f ready.txt.gz",
  "check -f ready.txt.gz -o json",
  "check -f ready.txt.gz -o junit",
  "check -f ready.txt.gz --target current --policy upstream --request-timeout 5s -o json",
  "check -f ready.txt.gz --target 1.36 --strategy lockstep -o json",
  "check -f ready.txt.gz --as-of 2027-04-01",
  "check -f ready.txt.gz --as-of 2027-04-01 --strict",
  "check -f blocked.txt.gz -o markdown",
  "check -f blocked.txt.gz -o json",
  "check -f blocked.txt.gz -o junit",
  "check -f blocked.txt.gz --config settings.yaml --skip pool-drift -o json",
  "check -f ready.json.gz -o json",
  "check -f blocked.json.gz -o json",
  "check -f ready.txt.gz --require-all --scripts",
  "check -f ready.txt.gz -o script",
  "check -f unknown.txt.gz",
  "check -f unknown.txt.gz -o json",
  "check -f unknown.txt.gz --nodes-only -o json",
  "check -f table.txt -o json",
  "check -f table.txt --control-plane 1.34 --nodes-only -o json",
  "check -f nodes.csv --nodes-only -o json",

  "nodes",
  "nodes -f absent.json",
  "nodes --kubeconfig absent.yaml --all-contexts",
  "nodes --kubeconfig kubeconfig.yaml -o json",
  "check --kubeconfig kubeconfig.yaml --context broken -o json",
  "check -f ready.txt.gz --no-such-flag",
  "check -f ready.txt.gz --skip no-such-rule",
  "lifecycle update --from not-a-url",
];

/** The two times at which the pin's history saw the context "test". */
export interface Recorded {
  readonly ready: string;
  readonly blocked: string;
}

export const historyCommands = ({ ready, blocked }: Recorded): string[] => [
  `nodes --context test --at ${ready} -o json`,
  `nodes --context test --at ${blocked.slice(0, 10)} -o csv`,
  "nodes --context test --at 2020-01-01 -o json",
  `diff context:test@${ready} context:test@${blocked} -o json`,
  `diff context:test@${ready} context:test@${ready}`,
];

export const historyRoutes = ({ ready, blocked }: Recorded): string[] => [
  `GET /api/v1/nodes?cluster=test&at=${ready}`,
  `GET /api/v1/nodes.csv?cluster=test&at=${blocked}`,
  "GET /api/v1/nodes?cluster=test&at=2020-01-01",
  ...["json", "csv", "markdown"].map(
    (format) => `GET /api/v1/changes?cluster=test&from=${ready}&to=${blocked}&format=${format}`,
  ),
];

export const ROUTES: readonly string[] = [
  // This one comes first because it waits until the cluster has been read.
  "GET /api/v1/readiness",
  "GET /api/v1/readiness?cluster=blocked.txt.gz&target=1.36&strategy=lockstep&refresh=1&format=json",
  "GET /api/v1/readiness?target=current&strategy=fewest-drains&nodesOnly=1&requireAll=1",
  "GET /api/v1/readiness?format=markdown",

  "GET /api/v1/nodes",
  "GET /api/v1/nodes?sort=-name&limit=2&offset=1",
  "GET /api/v1/nodes?q=web-2&selector=team%3Dweb",
  ...Object.entries(KEYS).map(
    ([key, value]) => `GET /api/v1/nodes?${key}=${encodeURI(value)}&groupBy=${key}&sort=${key}`,
  ),
  "GET /api/v1/nodes.csv?sort=-name",
  `GET /api/v1/nodes.csv?bom=1&partial=1&q=legacy&selector=team&groupBy=pool&${new URLSearchParams(KEYS)}`,

  "GET /api/v1/nodes?where=containerd%3C2%20or%20kubelet%3D1.33",
  "GET /api/v1/nodes?where=kernel%3C6&uncompared=1",

  "GET /api/v1/addons?cluster=blocked.txt.gz&target=next&refresh=1",
  "GET /api/v1/addons.csv?bom=1&partial=1",
  "GET /api/v1/fleet?cluster=blocked.txt.gz&refresh=1&format=json",
  "GET /api/v1/fleet?format=markdown",
  "GET /api/v1/fleet.csv?bom=1",

  "GET /api/v1/clusters",
  "GET /api/v1/events",
  "POST /api/v1/imports < ready.txt.gz",
  "POST /api/v1/imports?controlPlane=1.34 < table.txt",
  "GET /metrics",
  "GET /healthz",
  ...["/", "/readiness", "/rollout", "/fleet", "/addons", "/history", "/import"].map((page) => `GET ${page}`),

  "GET /api/v1/nodes?noSuchKey=1",
  "GET /api/v1/readiness?cluster=absent",
  "GET /api/v1/absent",
  "POST /api/v1/imports < settings.yaml",
];

export const CHART: readonly string[] = [
  "helm show values",
  "helm template skewboard --set image.repository=marked-repository",
  "helm template skewboard --values values.yaml",
  "helm template skewboard --values values.yaml --set history.existingClaim=marked-claim",
  "helm template skewboard --values values.yaml --set auth.existingSecret=,auth.proxyHeader=marked-header,serviceMonitor.enabled=false,rbac.tier=inventory",
];
