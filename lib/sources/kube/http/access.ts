// What the client needs from a login. The kubeconfig's code supplies it, so this folder knows nothing of kubeconfigs.
import type { RequestOptions } from "node:https";

/** All that a request to one cluster needs. */
export interface Access {
  /** The API server's URL, which may have a path, as it does behind Rancher. */
  readonly server: URL;
  readonly proxy: URL | null;
  readonly options: RequestOptions;
  /** These are removed from any message of the server's before it is shown. */
  readonly secrets: readonly string[];
}

export interface AccessProvider {
  access(signal: AbortSignal | undefined): Promise<Access>;
  /** Called when the server has accepted the credentials. */
  accepted(): void;
  /** Called when the server has answered 401 to these credentials. */
  refused(access: Access): void;
}
