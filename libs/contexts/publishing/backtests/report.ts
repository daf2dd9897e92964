/** Puts a backtest's tally into words and examples. */
import { Indeterminacy, type BacktestReport } from '#contract';
import { plural } from '#policy';
import type { Db } from '#platform';
import type { Tallied } from './events.js';
import { findExamples } from './history.js';

const explanations: Record<Indeterminacy, string> = {
  erased: 'The record has been erased.',
  masked: 'A secret was masked, so the record differs from what was judged.',
  content: "A scan that did not run at the time could decide, and a file's content is never stored.",
  model: 'Smart mode would ask a model, which was not asked the same at the time.',
  too_long: 'Judging it again takes too long.',
};

const monitoredNote =
  ' What is only monitored changes no verdict: to see what it would stop, backtest the draft with it enforced.';

export async function reportOf(db: Db, tally: Tallied, days: number): Promise<BacktestReport> {
  const { flips, causes, monitors, ...counts } = tally;
  const { unchanged, loosened, tightened, indeterminate } = counts;
  const decisions = unchanged + loosened + tightened + indeterminate;
  const examples = await findExamples(
    db,
    flips.flatMap((flip) => flip.example_seqs),
  );
  const period = `${plural(decisions, 'decision')} in the last ${plural(days, 'day')}`;
  return {
    summary:
      decisions === indeterminate
        ? `Nothing was checked: ${decisions === 0 ? `there were ${period}` : `none of ${period} can be replayed`}.`
        : `Of ${period}: ${loosened} loosened, ${tightened} tightened, ${unchanged} unchanged, ${indeterminate} indeterminate.${monitors ? monitoredNote : ''}`,
    decisions,
    monitors,
    ...counts,
    causes: Indeterminacy.options.flatMap((cause) =>
      causes[cause] ? { cause, count: causes[cause], explanation: explanations[cause] } : [],
    ),
    flips: flips.map(({ example_seqs: shown, seqs, ...flip }) => ({
      ...flip,
      examples: examples.filter(({ seq }) => shown.includes(seq)),
      listed: seqs.length,
    })),
    omitted: flips.reduce((rest, { count }) => rest - count, loosened + tightened),
  };
}
