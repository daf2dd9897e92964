/** `gatehouse serve`: the API, the console and the workers in one process. */
import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { createFirstTenant, startApi, type FirstKeys } from '#api';
import { Settings } from '#settings';
import { JobRunner } from '#worker';
import { present } from '../output.js';
import { profilePath, saveProfile } from '../profile.js';
import { stopSignal, withService } from '../server-process.js';

interface Started extends Partial<FirstKeys> {
  readonly url: string;
  readonly mode: 'embedded' | 'production';
  readonly data_dir?: string;
  readonly profile?: string;
}

function welcome({ url, data_dir, admin_key, agent_key, profile }: Started): string {
  const listening = `Gatehouse is listening on ${url} (${data_dir ? `embedded store in ${data_dir}` : 'Postgres and Redis'})`;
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

export function register(command: Command): void {
  command.option('--no-worker', 'leave the workers out').action(async ({ worker }: { worker: boolean }) => {
    const settings = new Settings(process.env);
    const stopped = stopSignal();
    await withService('gatehouse-api', settings, async (service) => {
      const { logger } = service.telemetry;
      const api = await startApi(service);
      const firstKeys = settings.servers ? undefined : await createFirstTenant(api.app);
      const runner = worker ? new JobRunner(api.app).start() : undefined;
      const { url } = api;
      const where = settings.servers
        ? { mode: 'production' as const }
        : { mode: 'embedded' as const, data_dir: settings.dataDir };
      present(
        command,
        { url, ...where, ...firstKeys, profile: firstKeys && saveFirstProfile(url, firstKeys) },
        welcome,
      );
      if (settings.servers && !settings.operatorKey)
        logger.warn('GATEHOUSE_OPERATOR_KEY is not set, so no tenant can be created here');

      logger.info({ signal: await stopped }, 'draining');
      await Promise.all([api.stop(), runner?.stop()]);
    });
  });
}
