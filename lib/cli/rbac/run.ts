import { dump } from "js-yaml";
import { rolesOf, type Tier } from "@/lib/core/evidence/roles";
import { EXIT } from "../exit-code";
import { print } from "../terminal";

const NAME = "skewboard";
const HOW_TO_BIND = `# What Skewboard reads. Apply this, and bind both roles to a --user, --group or --serviceaccount:
#   kubectl create clusterrolebinding ${NAME} --clusterrole=${NAME} --user=NAME
#   kubectl create rolebinding ${NAME} -n kube-system --role=${NAME} --user=NAME
`;

export async function rbac({ tier }: { tier: Tier }): Promise<number> {
  const roles = Object.entries(rolesOf(tier)).map(([kind, rules]) => ({
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind,
    metadata: kind === "Role" ? { name: NAME, namespace: "kube-system" } : { name: NAME },
    rules,
  }));
  await print(HOW_TO_BIND + roles.map((role) => dump(role, { flowLevel: 3 })).join("---\n"));
  return EXIT.success;
}
