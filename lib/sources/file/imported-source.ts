import { type ClusterSource, fileSource } from "@/lib/sources/source";
import { type ImportedCluster, withServer } from "./assemble";

/** A cluster that was read from files, whose control plane a person can still set or correct. */
export function importedSource(name: string, cluster: ImportedCluster): ClusterSource {
  return { ...fileSource(name, readingOf(cluster)), withServer: (given) => readingOf(withServer(cluster, given)) };
}

function readingOf({ name, servers, ...reading }: ImportedCluster): Omit<ImportedCluster, "name" | "servers"> {
  return reading;
}
