/** What a write would change, as an approver may see it. */
import { posix } from 'node:path';
import type { Approval, DecisionRequest, FileAction, SentFile } from '#contract';
import { hidden, normalisePath, protectionsOf, type Policy } from '#engine';
import { boundedDiff } from './bounded-diff.js';

export interface Write extends DecisionRequest {
  readonly action: FileAction;
}

export type MaskedChange = Pick<Approval, 'change' | 'change_truncated'>;

/** Beyond so many, the rest are still masked wherever their form or label shows. */
const mostTracked = 256;

/** A plain word may be a password here and a name there, so it is hidden only where it is labelled. */
const isDistinctive = (secret: string): boolean =>
  /^\S{6,}$/.test(secret) && /\d/.test(secret) && /[a-z]/i.test(secret);

/** Stands for the old text of a file that is there, but was not sent. */
const unsent = '[the present text, which was not sent]\n';

/** A blank line, a section's heading, or a setting with its name. */
const labelledLine = /^\s*(?:$|\[[\w .-]+\]\s*$|(?:export )?"?[a-z_][\w.-]*"?\s*(?:=(?!=|$)|:\s))/i;

function sentFile({ action: { path, real_path, cwd }, files = {} }: Write): SentFile | undefined {
  const names = [path, cwd && posix.join(cwd, path), real_path];
  const name = names.find((each) => each && Object.hasOwn(files, each));
  return name ? files[name] : undefined;
}

const holdsCredentials = ({ path, real_path = path, cwd }: FileAction): boolean =>
  [path, real_path].some((each) => protectionsOf(normalisePath(each, cwd), false).length > 0);

/** Such a file is never sent whole, so nothing could label a bare secret in a fragment of it. */
const withoutBareLines = (text: string): string =>
  text.replace(/^.+$/gm, (line) => (labelledLine.test(line) ? line : hidden));

/** An edit's fragment seldom ends where the file does. */
const asLines = (fragment: string): string => fragment.replace(/(?<=[^\n])$/, '\n');

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

/** Undefined if the request does not say what is written. */
export function maskedChange({ guards: { masker } }: Policy, write: Write): MaskedChange | undefined {
  const { content, replaces, ...action } = write.action;
  if (content === undefined) return undefined;
  const file = sentFile(write);
  const whole = file?.content;

  // A secret may be bare in the content, and labelled elsewhere in the request.
  const seen = new Set<string>();
  for (const text of textsIn({ ...write, action, files: undefined })) masker.mask(text, { seen });
  // Each side is masked whole, because a hunk could hold a private key's lines without its header.
  const texts = replaces === undefined ? [whole ?? '', content] : [replaces, content].map(asLines);
  const masked = texts.map((text) => masker.mask(text, { seen }));
  const sides = holdsCredentials(write.action) ? masked.map(withoutBareLines) : masked;
  // An edit's fragment may be a bare secret, whose label only the rest of the file has.
  if (replaces && whole)
    for (const text of [whole, whole.replace(replaces, () => content)]) masker.mask(text, { seen });
  const secrets = [...seen]
    .flatMap((secret) => secret.split(/\s+/))
    .filter(isDistinctive)
    .slice(0, mostTracked)
    .sort((a, b) => b.length - a.length);
  const [name = '', before = '', after = ''] = [masker.mask(action.path), ...sides].map((side) =>
    secrets.reduce((text, secret) => text.replaceAll(secret, hidden), side),
  );

  const { text, isCut } = boundedDiff(name, file && (replaces ?? whole) === undefined ? unsent : before, after);
  return { change: text.toWellFormed(), change_truncated: isCut || undefined };
}
