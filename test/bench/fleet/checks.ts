/** Holds what the load generator was told against the log, so that a run cannot be fast by leaving work out. */
import type { Installation } from '../../support/installation.js';
import { Tally } from './open-loop.js';
import type { Round } from './round.js';
import { askEvery } from './workload.js';

/** Why these rounds are not the workload that they claim to be. */
export function faultsOf(tallies: Record<string, Tally>, asks: number): string[] {
  const faults = Object.entries(tallies)
    .filter(([, { failures }]) => Object.keys(failures).length > 0)
    .map(([kind, { failures }]) => `Failures of ${kind}: ${JSON.stringify(failures)}`);
  const expected = tallies.decision.times.length / askEvery;
  if (asks === 0 || Math.abs(asks - expected) > 1 + expected / 10)
    faults.push(`${asks} decisions were asks, and about ${Math.ceil(expected)} should have been.`);
  return faults;
}

/** Prints the counts, and returns whether they agree. */
export async function checkLog(installation: Installation, rounds: Round[], earlierDecisions: number) {
  const rows = await installation.sql('select type, count(*)::float from events group by type');
  const logged = (type: string): number => rows.find((row) => row.type === type)?.count ?? 0;
  const [{ approved }] = await installation.sql(
    `select count(*)::float as approved from approvals where status = 'approved'`,
  );
  const total = (kind: keyof Round['tallies']) => Tally.of(rounds.map(({ tallies }) => tallies[kind]));

  /** A request that failed may or may not have been committed. */
  const compare = (tally: Tally, inLog: number, acknowledged = tally.succeeded) => ({
    acknowledged,
    'in the log': inLog,
    agree: inLog >= acknowledged && inLog <= acknowledged + tally.summary().errors,
  });
  const woken = rounds.reduce((sum, { seen }) => sum + seen.approved, 0);
  const counts = {
    decisions: compare(total('decision'), logged('decision.made') - earlierDecisions),
    outcomes: compare(total('outcome'), logged('outcome.reported')),
    answers: compare(total('answer'), approved),
    'long polls that saw the approval': compare(Tally.of([total('answer'), total('long poll')]), approved, woken),
    discrepancies: compare(new Tally(), logged('discrepancy.found')),
  };
  console.log('\nAll rounds, with the warm-up');
  console.table(counts);
  return counts.decisions.acknowledged > 0 && Object.values(counts).every(({ agree }) => agree);
}
