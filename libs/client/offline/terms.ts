/** Whose offline state it is, and where. Plain data, so that a hook can hand it to the process that syncs. */

export interface OfflineTerms {
  readonly url: string;
  readonly key: string;
  /** This key's own. */
  readonly folder: string;
  /** Apart from it, since a session outlasts a workload's key. */
  readonly sessionsFolder: string;
  /** In hex. Without it, the key that the server sent with the bundle is trusted. */
  readonly signingKey?: string;
}

export interface OfflineOptions {
  /** Holds a folder for each server and key. By default `gatehouse/offline` in the user's settings. */
  readonly folder?: string;
  /** The tenant's public key, in hex. A bundle that another has signed is refused. */
  readonly signingKey?: string;
  /** For a program that is about to exit: has another process run `keepSyncing`, and gives that one's id. */
  readonly syncElsewhere?: (terms: OfflineTerms) => number | undefined;
}
