/** `gatehouse hook end-call`: notes that a tool call has run. It asks no server, and no failure of it concerns the host. */
import { callKeyOf, durationOf, noteCallEnd, sessionOf } from '#hosts';
import { configFolder } from '../../profile.js';
import { readPayload, startOfProcess } from './stdio.js';

export async function endCall(): Promise<void> {
  const payload = await readPayload().catch(() => ({}));
  noteCallEnd(
    { stateFolder: configFolder(), session: sessionOf(payload), call: callKeyOf(payload), at: startOfProcess() },
    durationOf(payload),
  );
  process.stdout.on('error', () => undefined).write('{}\n');
}
