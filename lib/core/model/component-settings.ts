/** What a component is started with. Values can be secret, so none is kept but a gate's true or false. */
export interface ComponentSettings {
  /** Those that the rules ask about, such as "--cloud-provider". */
  readonly flags: readonly string[];
  readonly gates: Readonly<Record<string, boolean>>;
}
