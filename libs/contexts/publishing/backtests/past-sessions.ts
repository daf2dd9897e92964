/** A record has only the notes that its own policy read. A draft's conditions may read others. */
import type { DecisionRecord } from '#decisions/events';
import { sessionTopics } from '#engine';
import type { SessionNotes } from '#sessions';

/** The record, with all that `session` held when it was made. */
export async function withSession<Past extends DecisionRecord>(
  sessions: SessionNotes,
  tenantId: string,
  { seq, keyId, data }: { seq: number; keyId: string | null; data: Past },
): Promise<Past> {
  const name = data.session_digest ?? data.request.session;
  if (name === undefined || keyId === null) return data;
  const recorded = data.facts.memory?.filter(({ topic }) => !sessionTopics.includes(topic)) ?? [];
  const notes = await sessions.about({ tenantId, keyId, name }, sessionTopics, seq);
  return { ...data, facts: { ...data.facts, memory: [...recorded, ...notes] } };
}
