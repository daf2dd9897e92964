/** What a grant covers, in the same words in the console, a terminal and a chat. */
import { actionText } from './action-text.js';
import type { Approval, Extent, Grant, Scope } from './approvals.js';
import { visibleLine } from './visible.js';

/** Words, among which the quoted texts are marked, so that each medium can set them apart in its own way. */
export type Phrase = readonly (string | { readonly quote: string })[];

/** One line with nothing hidden in it. A quote is cut at `longest` characters. */
export function phraseText(phrase: Phrase, longest = 120): string {
  const cut = (text: string) => (text.length > longest ? `${text.slice(0, longest).replace(/\p{Cs}$/u, '')}…` : text);
  return phrase.map((part) => (typeof part === 'string' ? part : `“${cut(visibleLine(part.quote))}”`)).join('');
}

function listed(phrases: readonly Phrase[]): Phrase {
  const distinct = new Map(phrases.map((phrase) => [JSON.stringify(phrase), phrase]));
  return [...distinct.values()].flatMap((phrase, index) => (index > 0 ? [' and ', ...phrase] : phrase));
}

const named = (words: string, quote: string | null | undefined): Phrase => (quote ? [words, { quote }] : []);

const extentOf = (extent: Omit<Extent, 'cwd'> & { cwd?: string | null }): Phrase => [
  ...named(' in ', extent.cwd),
  ...named(extent.remote ? ', run remotely by ' : ', run by ', extent.within),
  ...named(', from this version of ', extent.script),
  ...named(', on the cluster ', extent.kube_context),
  ...named(', with the cloud profile ', extent.cloud_profile),
  ...(extent.any_content ? [', whatever is written'] : []),
];

/** Past this many characters, a request that is covered whole is not written out again. */
const longRequest = 120;

/** What `session` or `always` would cover. */
export function approvalCoverage({ covers, action, findings }: Approval, scope: Scope): Phrase {
  if (scope === 'rule') {
    // A tenant's own rules share one id, and a grant widens only to the pattern that matched.
    const flagged = findings.filter(({ rule, cleared }) => !cleared && covers.some((cover) => cover.rule === rule));
    const rules = flagged.map(({ rule, pattern }) => [{ quote: pattern ? `${rule}: ${pattern}` : rule }]);
    return ['Anything flagged by ', ...listed(rules), ', with any arguments, in any folder and on any host.'];
  }
  const subject = (text: string) =>
    text.length > longRequest && text === actionText(action) ? 'this whole request' : { quote: text };
  return ['Only ', ...listed(covers.map((cover) => [subject(cover.text), ...extentOf(cover)])), '.'];
}

/** Empty if a grant would cover all that is asked. */
export const approvalUncovered = ({ uncovered = [] }: Approval): Phrase =>
  uncovered.length === 0
    ? []
    : [
        'No grant covers ',
        ...listed(uncovered.map(({ text }) => [{ quote: text }])),
        ', so this request will ask again.',
      ];

/** The limits of the grants that an answer left. Empty if it left none, or they have none. */
export function grantLimits(approval: Approval, moment = (time: string) => time): string {
  const { scope, grant_expires_at } = approval;
  if (!scope) return '';
  const end = grant_expires_at ? `The grant ends at ${moment(grant_expires_at)}.` : '';
  return `${end} ${phraseText(approvalUncovered(approval))}`.trim();
}

export function grantCoverage({ scope, rule, text, ...extent }: Grant): Phrase {
  const erased = 'action whose record was erased';
  // A tenant's own rules share one id, so only the action tells which of them is meant.
  if (scope === 'rule')
    return [
      'Anything flagged by ',
      { quote: rule },
      ' in the same way as ',
      text === null ? `an ${erased}` : { quote: text },
    ];
  return text === null ? [`One exact ${erased}`] : [{ quote: text }, ...extentOf(extent)];
}

/** What is left of a grant's effect without it. */
export const overlapText = (others: readonly Grant[]): string =>
  others.length === 0
    ? 'No other grant covers this, so the policy decides again.'
    : `All or part of this stays allowed, by ${others.length === 1 ? 'another grant' : 'other grants'}.`;
