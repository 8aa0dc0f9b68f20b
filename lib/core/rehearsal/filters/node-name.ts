import type { NodeFilter } from "./filter";

export const nodeName: NodeFilter = {
  name: "NodeName",
  looksAt: "node",
  passes: (demands, node) => demands.nodeName === null || demands.nodeName === node.name,
  pins: (demands) => demands.nodeName !== null,
  explain: () => ({
    cause: "its template sets nodeName, so each replacement goes back to the drained node",
    changes: [
      {
        advice: "remove nodeName from its template",
        controller: (controller) => ({ ...controller, template: { ...controller.template, nodeName: null } }),
      },
    ],
  }),
};
