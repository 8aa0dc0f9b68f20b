/**
 * What a component is started with. Values can be secret, so the only ones kept are the true or false of feature gates, and
 * those that the table of removed flags lists.
 */
export interface ComponentSettings {
  /** Only the flags that some rule asks about, such as "--cloud-provider". */
  readonly flags: readonly string[];
  readonly gates: Readonly<Record<string, boolean>>;
}
