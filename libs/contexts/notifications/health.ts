/** What a failed attempt changes about its channel. */
import type { Db, NewEvent } from '#platform';
import { channelDisabled, channelFailing } from './events.js';
import type { DeliveryError } from './platforms/platform.js';

/** A failure that is already shown leaves no event, so an endpoint that is down does not fill the log. */
export async function healthEvents(db: Db, channel_id: string, { message, kind }: DeliveryError): Promise<NewEvent[]> {
  const channel = await db
    .selectFrom('channels')
    .select(['fleet', 'last_error', 'disabled'])
    .where('id', '=', channel_id)
    .executeTakeFirst();
  if (!channel) return [];
  const { fleet, last_error, disabled } = channel;
  return [
    ...(last_error === message ? [] : [channelFailing({ channel_id, fleet, error: message })]),
    ...(kind === 'gone' && !disabled ? [channelDisabled({ channel_id, fleet })] : []),
  ];
}
