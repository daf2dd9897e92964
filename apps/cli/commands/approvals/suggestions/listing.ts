/** A list of suggestions as Hermes' JSON, and as text. */
import { cutAt, visibleLine } from '#contract';
import { shellJoin } from '#engine/shell-quote';
import { plural } from '#policy';
import { layerName, type Listed, type Source, type SuggestOptions } from './source.js';

interface Listing {
  readonly items: readonly Listed[];
  readonly total: number;
}

const maxExampleLength = 100;

const shortened = (text: string): string => cutAt(text, maxExampleLength);

export function listingJson({ db, policy }: Source, { days }: SuggestOptions, { items, total }: Listing) {
  const proposals = items.map(({ rules, examples, approvers, ...item }, index) => ({
    n: index + 1,
    kind: 'glob',
    ...item,
    classes: rules,
    examples: examples.map(shortened),
    approvers: db === null ? approvers : null,
  }));
  return { db, days, evidence: db === null ? 'recorded approvals' : 'implied approvals', policy, total, proposals };
}

function itemLines(item: Listed, index: number, implied: boolean): string[] {
  const { pattern, count, approvers, prompts_saved, rules, examples, also_allows: others } = item;
  const approvals = implied
    ? plural(count, 'implied approval')
    : `${plural(count, 'approval')} by ${plural(approvers, 'approver')}`;
  const details = [
    `${approvals}; would have saved ${plural(prompts_saved, 'prompt')}`,
    `clears ${rules.join(', ')}${implied ? '' : `, in ${layerName(item.fleet)}`}`,
    ...examples.filter((example) => example !== pattern).map((example) => `e.g. ${shortened(example)}`),
    `would have let through ${others.count === 0 ? 'nothing else' : `${others.count} more that nobody approved:`}`,
    ...others.examples.map((example) => `  ${shortened(example)}`),
  ];
  return ['', `${String(index + 1).padStart(3)}. ${pattern}`, ...details.map((line) => `     ${line}`)].map(
    visibleLine,
  );
}

export function listingText(source: Source, { days, minCount }: SuggestOptions, { items, total }: Listing): string {
  const implied = source.db !== null;
  const period = days > 0 ? `the last ${plural(days, 'day')}` : 'all history';
  const heading = implied
    ? [
        `Implied approvals in ${source.db}, over ${period}, judged by ${source.policy}.`,
        'Hermes keeps no record of approvals: a command counts if it was not refused, even under yolo or smart mode.',
      ]
    : [`What people approved on ${source.policy}, over ${period}.`];
  if (items.length === 0) {
    return [
      ...heading,
      '',
      `No suggestions: nothing that is safe to allow has ${plural(Math.max(minCount, 1), 'approval')} and still asks.`,
    ].join('\n');
  }
  const again = (flag: string) => shellJoin(['gatehouse', 'approvals', 'suggest', ...source.flags, flag, '1']);
  return [
    ...heading,
    ...items.flatMap((item, index) => itemLines(item, index, implied)),
    '',
    ...(total > items.length ? [`There are ${total} in all; raise --limit to see the rest.`] : []),
    `Nothing has been changed. To add one or more (1,3): ${again('--apply')}`,
    ...(implied ? [] : [`To never see one again: ${again('--dismiss')}`]),
  ].join('\n');
}
