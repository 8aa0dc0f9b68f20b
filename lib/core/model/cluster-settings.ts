/** What the settings file says of one cluster. */
export interface ClusterSettings {
  readonly context: string;
  /** Shown in place of the context's name, and accepted wherever a cluster is named. */
  readonly alias?: string;
  readonly tags: Readonly<Record<string, string>>;
  /** The user pays for extended support, so the cluster is judged by the end date of that. */
  readonly extendedSupport?: boolean;
}

export function settingsOf(settings: readonly ClusterSettings[], name: string): ClusterSettings {
  return settings.find(({ context }) => context === name) ?? { context: name, tags: {} };
}
