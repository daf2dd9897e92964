/** An import's account of what became of each part of its input. No secret gets into it. */
import { visibleLine } from '#contract';
import { findSecrets, maskText } from '#engine';
import { problemAt, type Place, type Problem } from '../problem.js';

export interface ImportReport {
  readonly mapped: Problem[];
  /** What now behaves differently. */
  readonly differs: Problem[];
  /** What the agent had been ignoring. */
  readonly ignored: Problem[];
  readonly not_policy: Problem[];
}

export type ImportResult =
  | { readonly ok: true; readonly source: string; readonly report: ImportReport }
  | { readonly ok: false; readonly errors: Problem[] };

export const secretName = /key|token|secret|passw|credential|auth|cookie|_pass$|_pwd$|dsn|webhook/i;
const SHORTEST_SECRET = 6;

/** The values of those variables whose names suggest a secret. */
export const secretValues = (variables: readonly (readonly [name: string, value: string])[]): string[] =>
  variables.flatMap(([name, value]) => (secretName.test(name) && value.length >= SHORTEST_SECRET ? value : []));

export class Reporter {
  readonly report: ImportReport = { mapped: [], differs: [], ignored: [], not_policy: [] };

  /** `secrets` are known from the input, beside those that can be recognised. */
  constructor(protected readonly secrets: readonly string[]) {}

  note(kind: keyof ImportReport, place: Place, message: string): void {
    const note = problemAt(place, maskText(this.withoutSecrets(message, '****')));
    this.report[kind].push({ ...note, path: maskText(note.path) });
  }

  withoutSecrets(text: string, filler: string): string {
    const known = this.secrets.reduce((rest, secret) => rest.replaceAll(secret, filler), text);
    return findSecrets(known).reduceRight(
      (rest, { start, end }) => rest.slice(0, start) + filler + rest.slice(end),
      known,
    );
  }
}

export function reportSection(report: ImportReport, kind: 'mapped' | 'differs' | 'ignored', agent: string): string[] {
  const heading = { mapped: 'Mapped', differs: 'Now behaves differently', ignored: `${agent} had been ignoring` }[kind];
  return [
    `${heading}:${report[kind].length === 0 ? ' nothing.' : ''}`,
    ...report[kind].map(({ file, line, path, message }) => {
      const place = `${file === undefined ? 'line ' : `${file}:`}${line} ${path}${kind === 'mapped' ? ' →' : ':'} `;
      return visibleLine(`  ${path ? place : ''}${message}`);
    }),
  ];
}

export function reportText(report: ImportReport, agent: string): string {
  const sections = (['mapped', 'differs', 'ignored'] as const).flatMap((kind) => reportSection(report, kind, agent));
  const notPolicy = report.not_policy.map(({ path, file, message }) => (path === '' ? `${file} (${message})` : path));
  return [...sections, visibleLine(`Not policy: ${notPolicy.join(', ') || 'nothing'}.`)].join('\n');
}
