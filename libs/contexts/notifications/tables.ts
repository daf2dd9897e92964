/** The tables of notifications. */
import type { Generated } from 'kysely';
import type { Channel } from '#contract';
import type { Json, Owned, Timestamp } from '#platform';

declare module '#platform' {
  interface Tables {
    channels: Owned & {
      id: string;
      kind: Channel['kind'];
      name: string;
      fleet: string | null;
      target: string;
      approvers: Json<Channel['approvers']>;
      groups: Json<string[]>;
      created_at: Timestamp;
      last_error: string | null;
      disabled: Generated<boolean>;
    };
    channel_secrets: Owned & { channel_id: string; sealed: string };
    /** The messages that still show an approval as pending. */
    notifications: Owned & { approval_id: string; channel_id: string; message: string };
  }
}
