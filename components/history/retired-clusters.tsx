import type { ReactNode } from "react";
import { useScreenData } from "@/components/data/api";
import { changeUrl, queryOf } from "@/components/data/url-state";
import { Select } from "@/components/ui/fields";
import { formatInstant } from "@/lib/core/history/time";

/** The clusters that have a history but are no longer in the kubeconfig. */
export function RetiredClusters({ shown }: { shown: string }): ReactNode {
  const retired = useScreenData("recorded-clusters", queryOf({})).data?.clusters.filter((each) => each.retired) ?? [];
  if (retired.length === 0) return null;
  const titles = Object.fromEntries(retired.map(({ name, until }) => [name, `${name}, until ${formatInstant(until)}`]));
  const choose = (name: string): void => changeUrl({ cluster: name || null, from: null, to: null, against: null });
  return (
    <Select
      label="Retired cluster"
      options={{ "": "None", ...titles }}
      value={shown in titles ? shown : ""}
      onChange={choose}
    />
  );
}
