/** `gatehouse retention`: how long decisions are kept, and the erasure of one. */
import { InvalidArgumentError, type Command } from 'commander';
import { visibleLine, type ErasurePreview, type Retention, type RetentionSetting, type StoredExport } from '#contract';
import { connect } from '../connection.js';
import { present } from '../output.js';

function settingOf(text: string): RetentionSetting {
  if (text.toLowerCase() === 'forever') return { days: null };
  if (!/^[1-9]\d*d?$/i.test(text)) throw new InvalidArgumentError('Expected a number of days from 1, or "forever".');
  return { days: parseInt(text, 10) };
}

const sentences = (...parts: (string | false | null)[]) => parts.filter(Boolean).join(' ');

const withdrawalText = (files: StoredExport[]) =>
  files.length > 0 &&
  `That withdraws ${files.length} stored export(s): ${files.map(({ filename }) => filename).join(', ')}.`;

const sparedText = ({ spared: { granted, pending } }: Retention) =>
  sentences(
    granted > 0 && `${granted} older decision(s) stay, as the record of a grant that still stands.`,
    pending > 0 && `${pending} older decision(s) stay until they are answered.`,
  );

/** An older server sends none. */
const sinksText = ({ sinks_behind = [] }: Partial<Retention>) =>
  sentences(
    ...sinks_behind.map(
      ({ name, due, erases_at }) =>
        `Warning: the sink "${visibleLine(name)}" has not taken ${due > 0 ? `${due} decision(s) that are` : 'decisions that will soon be'} past the cut-off. Unless it catches up, they are erased from ${erases_at}.`,
    ),
  );

function retentionText(retention: Retention): string {
  const { days, due, cutoff, next_run_at, oldest_decision_at: oldest } = retention;
  return sentences(
    days === null ? 'Decisions are kept for ever.' : `Decisions are kept for ${days} day(s), back to ${cutoff}.`,
    oldest && `The oldest is from ${oldest}.`,
    next_run_at && `The next run is at ${next_run_at}.`,
    due > 0 && `It erases the ${due} that are past the cut-off.`,
    withdrawalText(retention.withdraws),
    sparedText(retention),
    sinksText(retention),
  );
}

const lossText = (preview: Retention) =>
  sentences(
    `This would erase ${preview.due} decision(s) from before ${preview.cutoff} for good, at ${preview.next_run_at}.`,
    withdrawalText(preview.withdraws),
    sparedText(preview),
    sinksText(preview),
    'Nothing has changed; download an export if you need them, then add --yes.',
  );

function erasureText({ events, withdraws, grants, pending_approval_id: pending }: ErasurePreview): string {
  if (events === 0) return 'This decision is already erased.';
  return sentences(
    `This would erase the data of ${events} event(s) for good.`,
    withdrawalText(withdraws) || 'No stored export holds it.',
    grants > 0 && `${grants} grant(s) given with it would go on working.`,
    pending && `Its approval ${pending} must be answered first.`,
  );
}

export function register(retention: Command): void {
  retention
    .command('show', { isDefault: true })
    .description('show how long decisions are kept, and what the next run erases')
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
      const seen = days === null || yes ? undefined : await client.retention.get({ days });
      if (seen?.due) throw new Error(lossText(seen));
      present(retention, await client.retention.set({ days, seen }), retentionText);
    });
  retention
    .command('erase <decision-id>')
    .description('erase a decision and its approval for good, from the log and from stored exports')
    .option('--reason <text>', 'why; this is kept, so do not repeat the secret')
    .option('--dry-run', 'only say what it would erase and withdraw')
    .action(async (decision_id: string, { reason, dryRun }: { reason?: string; dryRun?: boolean }) => {
      if (dryRun) return present(retention, await connect().decisions.previewErasure(decision_id), erasureText);
      const erased = await connect().decisions.erase({ decision_id, reason });
      present(
        retention,
        erased,
        ({ id, seq }) =>
          `Erased the decision ${id} (event ${seq}). Backups and files already downloaded still hold it.`,
      );
    });
}
