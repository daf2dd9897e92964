/** `gatehouse retention`: how long decisions are kept, and the erasure of one. */
import { InvalidArgumentError, type Command } from 'commander';
import type { Retention, RetentionSetting } from '#contract';
import { connect } from '../connection.js';
import { present } from '../output.js';

function settingOf(text: string): RetentionSetting {
  if (text.toLowerCase() === 'forever') return { days: null };
  if (!/^[1-9]\d*d?$/i.test(text)) throw new InvalidArgumentError('Expected a number of days from 1, or "forever".');
  return { days: parseInt(text, 10) };
}

function retentionText({ days, due, oldest_decision_at: oldest }: Retention): string {
  return [
    days === null ? 'Decisions are kept for ever.' : `Decisions are kept for ${days} day(s).`,
    oldest && `The oldest is from ${oldest}.`,
    due > 0 && `${due} are past that, and the workers' next round erases them.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function register(retention: Command): void {
  retention
    .command('show', { isDefault: true })
    .description('show how long decisions are kept')
    .action(async () => {
      present(retention, await connect().retention.get(), retentionText);
    });
  retention
    .command('set')
    .description('set how long decisions are kept')
    .argument('<days>', 'a number of days, or "forever"', settingOf)
    .option('--yes', 'go ahead even though decisions are already older than that')
    .action(async ({ days }: RetentionSetting, { yes }: { yes?: boolean }) => {
      const client = connect();
      const due = days === null || yes ? 0 : (await client.retention.get({ days })).due;
      if (due > 0)
        throw new Error(
          `This would erase ${due} decision(s) for good. Nothing has changed; export them if you need them, then add --yes.`,
        );
      present(retention, await client.retention.set({ days }), retentionText);
    });
  retention
    .command('erase <decision-id>')
    .description('erase a decision and its approval for good, from the log and from stored exports')
    .option('--reason <text>', 'why; this is kept, so do not repeat the secret')
    .action(async (decision_id: string, { reason }: { reason?: string }) => {
      const erased = await connect().decisions.erase({ decision_id, reason });
      present(
        retention,
        erased,
        ({ id, seq }) =>
          `Erased the decision ${id} (event ${seq}). Backups and files already downloaded still hold it.`,
      );
    });
}
