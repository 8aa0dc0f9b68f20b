/**
 * The flags and feature gates that a component is started with. Values can be secret, so only the gates' values and
 * those in the table of removed flags are kept.
 */
export interface ComponentSettings {
  /** Only the flags that some rule asks about, such as "--cloud-provider". */
  readonly flags: readonly string[];
  readonly gates: Readonly<Record<string, boolean>>;
}
