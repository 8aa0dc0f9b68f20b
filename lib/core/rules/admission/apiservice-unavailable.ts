import { shellQuote } from "@/lib/core/common/shell";
import { referenceTo, serviceReference } from "@/lib/core/model/finding";
import type { Rule } from "../rule";

export const apiserviceUnavailable: Rule<"apiServices"> = {
  id: "apiservice-unavailable",
  title: "Aggregated API down",
  summary: "An aggregated API that is down.",
  source: "https://kubernetes.io/docs/concepts/extend-kubernetes/api-extension/apiserver-aggregation/",
  needs: ["apiServices"],
  severities: ["warning"],
  flagsNodes: false,
  check({ read }) {
    const down = read("apiServices").items.filter(({ service, available }) => service !== null && available === false);
    return {
      findings: down.map(({ name, service, reason }) => ({
        severity: "warning",
        subject: name,
        objects: [referenceTo("APIService", { name }), ...(service ? [serviceReference(service)] : [])],
        nodes: [],
        message: `The aggregated API ${name} is unavailable${reason ? ` (${reason})` : ""}, which stalls discovery, garbage collection and namespace deletion.`,
        fix: `Repair what serves ${service}, or delete the APIService if its add-on is gone.`,
        commands: [`kubectl describe apiservice ${shellQuote(name)}`],
      })),
    };
  },
};
