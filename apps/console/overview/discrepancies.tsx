/** Says on the overview that something ran otherwise than it was allowed to. */
import { Link } from 'react-router';
import type { DiscrepancyCounts, DiscrepancyKind } from '#client';
import { discrepancyTexts } from '#contract';
import { count, number } from '../design/format.js';
import { Notice } from '../design/surfaces.js';
import type { SearchLink } from './report-filters.js';

export function Discrepancies({ counts, search }: { counts: DiscrepancyCounts; search: SearchLink }) {
  const found = (Object.entries(counts) as [DiscrepancyKind, number][]).filter(([, times]) => times > 0);
  const total = found.reduce((sum, [, times]) => sum + times, 0);
  if (total === 0) return null;
  const toAll = (
    <Link className="button" to={search({}, '/discrepancies')}>
      See them
    </Link>
  );
  return (
    <Notice tone="deny" actions={toAll}>
      <strong>{count(total, 'discrepancy', 'discrepancies')}:</strong>{' '}
      {found.map(([kind, times]) => `${number(times)} ${discrepancyTexts[kind].name.toLowerCase()}`).join(', ')}.
    </Notice>
  );
}
