/** Whether a record agrees with itself. This needs neither the policy nor the raw text, so it holds for those that cannot be replayed too. */
import { engineVersion, stepRules } from '#engine';
import { differs, type Objection } from './result.js';
import type { DataOf } from './schemas.js';

type DecisionRecord = DataOf<'decision.made'>;

export const isFailure = ({ verdict, rule }: DecisionRecord): boolean =>
  verdict === 'deny' && rule?.id === stepRules.failure.id;

export function inconsistencyOf(record: DecisionRecord): Objection | undefined {
  // A later engine may have steps that this one does not know.
  if (Number(record.engine_version) > Number(engineVersion)) return undefined;
  const { verdict, findings, facts, step, review, approval, handed_to_host } = record;
  const open = findings.filter(({ cleared }) => !cleared);
  const isRatedLow = step === 'model' && review?.risk === 'low';
  const denying = open.find((finding) => finding.verdict === 'deny');

  if (facts.frozen && verdict !== 'deny') return differs(`The verdict is ${verdict}, although its fleet was frozen.`);
  if (facts.unanswerable && !record.offline)
    return differs('It says that nobody could be asked, although the server decided it.');
  if (findings.some(({ cleared }) => cleared?.by === 'grant' && cleared.grant_id === undefined))
    return differs('It relies on a grant, and does not say which.');
  const standing = verdict === 'allow' && !isRatedLow ? open[0] : verdict === 'deny' ? undefined : denying;
  if (standing) return differs(`The verdict is ${verdict}, although nothing cleared its finding ${standing.rule}.`);
  if (verdict !== 'allow' && open.length === 0 && !facts.frozen && !isFailure(record))
    return differs(`The verdict is ${verdict}, although no finding calls for that.`);
  if ((verdict === 'ask') !== Boolean(approval ?? handed_to_host))
    return differs(`The verdict is ${verdict}, although ${verdict === 'ask' ? 'nobody' : 'somebody'} was asked.`);
  return undefined;
}
