/** Says what a hook would find out in this folder. */
import { cloudContext } from '../gather/cloud.js';
import { sendsFilesByDefault } from '../gather/gathering.js';
import { dirtyFiles } from '../gather/git/status.js';
import { contextOf, placeOf } from '../gather/place.js';
import { ok, warn, type Check } from './check.js';
import type { Candidate } from './probe.js';

export async function inspectGathering(candidates: readonly Candidate[]): Promise<Check> {
  const place = placeOf(process.cwd(), []);
  const values = Object.entries({ ...contextOf(place), ...cloudContext('') }).flatMap(([name, value]) =>
    typeof value === 'string' ? `${name} ${value}` : [],
  );
  const sendsFiles = candidates.some(
    ({ command, isPinned }) => (isPinned || sendsFilesByDefault()) && !command.includes('--no-files'),
  );
  const detail = `Here a hook finds ${values.join(', ') || 'no workspace'}. It ${sendsFiles ? 'sends' : 'does not send'} the text of scripts, and of files that are written.`;
  try {
    if (place.repository) await dirtyFiles(place.repository, { until: Date.now() + 2000, untrusted: [] });
    return ok('context', detail);
  } catch (error) {
    return warn(
      'context',
      `${detail} It cannot tell whose work is whose, so discarding edits asks: ${(error as Error).message}`,
    );
  }
}
