/** Secrets and signatures of Standard Webhooks. */
import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';

export const newWebhookSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** A secret without the prefix is its own key. */
export function webhookHeaders(secret: string, messageId: string, body: string | Buffer): Record<string, string> {
  const signer = new Webhook(secret, secret.startsWith('whsec_') ? undefined : { format: 'raw' });
  const now = new Date();
  return {
    'content-type': 'application/json',
    'webhook-id': messageId,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': signer.sign(messageId, now, body),
  };
}
