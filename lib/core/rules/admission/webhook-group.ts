import { groupBy } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { capitalised, listOf } from "@/lib/core/common/text";
import type { Webhook } from "@/lib/core/evidence/kinds/webhooks";
import type { NewFinding } from "@/lib/core/model/finding";
import { referenceTo, serviceReference } from "@/lib/core/model/finding";
import type { RuleContext } from "../rule";

/** The fail-closed webhooks of one configuration that one Service serves. They share a finding. */
export interface WebhookGroup {
  readonly type: "validating" | "mutating";
  readonly configuration: string;
  readonly service: string;
  readonly webhooks: readonly Webhook[];
}

/** Webhooks that are served as an aggregated API are called through the API server's own Service. */
const API_SERVER = "default/kubernetes";

export function webhookGroups({ read }: RuleContext<"validatingWebhooks" | "mutatingWebhooks">): WebhookGroup[] {
  return (["validating", "mutating"] as const).flatMap((type) =>
    read(`${type}Webhooks`).items.flatMap(({ name, webhooks }) => {
      const strict = webhooks.filter(({ failsClosed, rules }) => failsClosed && rules.length > 0);
      return [...groupBy(strict, ({ service }) => service)].flatMap(([service, members]) =>
        service === null || service === API_SERVER ? [] : { type, configuration: name, service, webhooks: members },
      );
    }),
  );
}

/** The fields that all findings about the group share. */
export function about({
  type,
  configuration,
  service,
}: WebhookGroup): Pick<NewFinding, "subject" | "objects" | "variant" | "commands"> {
  return {
    subject: configuration,
    objects: [
      referenceTo(`${capitalised(type)}WebhookConfiguration`, { name: configuration }),
      serviceReference(service),
    ],
    variant: `${type}:${service}`,
    commands: [`kubectl describe ${type}webhookconfiguration ${shellQuote(configuration)}`],
  };
}

/** "The validating webhook check.example.com". */
export function theWebhook({ type }: WebhookGroup, webhooks: readonly Webhook[]): string {
  return `The ${type} webhook ${listOf(webhooks.map(({ name }) => name))}`;
}
