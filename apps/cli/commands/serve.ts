/** `gatehouse serve`: the API, the console and the workers, in one process or in several behind one port. */
import { existsSync } from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import type { FirstKeys } from '#api';
import { Supervisor, usableCores } from '#processes';
import { Settings } from '#settings';
import { present } from '../output.js';
import { profilePath, saveProfile } from '../profile.js';
import { stopSignal } from '../stop-signal.js';

const maxProcesses = 256;

interface Started extends Partial<FirstKeys> {
  readonly url: string;
  readonly mode: 'embedded' | 'production';
  readonly processes: number;
  readonly data_dir?: string;
  readonly profile?: string;
}

function welcome({ url, processes, data_dir, admin_key, agent_key, profile }: Started): string {
  const listening = `Gatehouse is listening on ${url} (${data_dir ? `embedded store in ${data_dir}` : 'Postgres and Redis'}${processes > 1 ? `, ${processes} processes` : ''})`;
  if (!agent_key) return listening;
  return `${listening}

  Admin key  ${admin_key}
  Agent key  ${agent_key}

These keys are shown only now${profile ? `, and were saved in ${profile}` : ''}. Try a decision:

  curl ${url}/v1/decisions -H 'Authorization: Bearer ${agent_key}' -d '{"action":{"kind":"command","command":"rm -rf ./old"}}'

Then answer it in the console, signing in with the admin key: ${url}/
`;
}

/** Returns where, unless there already is a profile or it cannot be written: the keys are on the screen either way. */
function saveFirstProfile(url: string, { admin_key, agent_key }: FirstKeys): string | undefined {
  try {
    if (existsSync(profilePath())) return undefined;
    saveProfile({ url, key: admin_key, agent_key });
    return profilePath();
  } catch {
    return undefined;
  }
}

function parseProcesses(text: string): number | 'auto' {
  if (text === 'auto') return text;
  if (/^[1-9]\d*$/.test(text) && Number(text) <= maxProcesses) return Number(text);
  throw new InvalidArgumentError(`Expected "auto", or a whole number from 1 to ${maxProcesses}.`);
}

function countProcesses(asked: number | 'auto', { servers }: Settings): number {
  if (asked === 'auto') return servers ? Math.min(usableCores(), maxProcesses) : 1;
  if (asked === 1 || servers) return asked;
  throw new Error(
    `The embedded store serves one process, so --processes ${asked} needs GATEHOUSE_DATABASE_URL and GATEHOUSE_REDIS_URL.`,
  );
}

export function register(command: Command): void {
  command
    .option('--no-worker', 'leave the workers out')
    .option('--processes <n>', 'API processes behind the one port, or "auto" for one on each core', parseProcesses, 1)
    .action(async ({ worker, processes: asked }: { worker: boolean; processes: number | 'auto' }) => {
      const settings = new Settings(process.env);
      const processes = countProcesses(asked, settings);
      const stopped = stopSignal();
      const where = settings.servers
        ? { mode: 'production' as const }
        : { mode: 'embedded' as const, data_dir: settings.dataDir };
      const listening = (url: string, firstKeys?: FirstKeys) => {
        const profile = firstKeys && saveFirstProfile(url, firstKeys);
        present(command, { url, ...where, processes, ...firstKeys, profile }, welcome);
      };
      if (processes === 1) {
        // Loaded only here, so that a supervisor stays small.
        const { runApiProcess } = await import('../serving/api-process.js');
        return runApiProcess(settings, { worker, stopped, listening });
      }

      const supervisor = new Supervisor({
        program: new URL('../serving/child.js', import.meta.url),
        args: worker ? [] : ['--no-worker'],
        processes,
        port: settings.port,
        logLevel: settings.logLevel,
      });
      await Promise.race([supervisor.start().then(listening), stopped]);
      if (!(await supervisor.stop(await stopped)))
        throw new Error('An API process ended without finishing its requests.');
    });
}
