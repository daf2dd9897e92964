/** An admin's unpublished changes to one layer, and their merge with what somebody else has published since. */
import { diff3Merge } from 'node-diff3';
import type { PolicyProblem } from '#client';

export interface PolicyDocument {
  source: string;
  files: Record<string, string>;
}

export interface Draft {
  /** The revision that it started from. */
  base: number;
  source: string;
  /** Only those that differ from the base, since a blocklist can be megabytes. Null for one that is removed. */
  files: Record<string, string | null>;
}

const namesIn = (...documents: PolicyDocument[]) => [...new Set(documents.flatMap(({ files }) => Object.keys(files)))];

export const fileOf = ({ files }: PolicyDocument, name: string): string | undefined =>
  Object.hasOwn(files, name) ? files[name] : undefined;

/** Line ends and a byte-order mark are no part of what a person wrote. The editor gives every text back with `\n`. */
export const linesOf = (text: string): string[] => text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);

const isSameText = (one?: string, other?: string): boolean =>
  one === other || one?.replace(/\r\n?/g, '\n') === other?.replace(/\r\n?/g, '\n');

const present = (entries: [string, string | null | undefined][]) =>
  Object.fromEntries(entries.flatMap(([name, text]) => (text == null ? [] : [[name, text] as const])));

export const documentOf = (base: PolicyDocument, draft?: Draft): PolicyDocument => ({
  source: draft?.source ?? base.source,
  files: present(Object.entries({ ...base.files, ...draft?.files })),
});

/** Undefined when nothing differs. */
export function draftOf(base: PolicyDocument & { revision: number }, edited: PolicyDocument): Draft | undefined {
  const changed = namesIn(base, edited).filter((name) => !isSameText(fileOf(base, name), fileOf(edited, name)));
  if (changed.length === 0 && isSameText(edited.source, base.source)) return undefined;
  return {
    base: base.revision,
    source: edited.source,
    files: Object.fromEntries(changed.map((name) => [name, fileOf(edited, name) ?? null])),
  };
}

function mergeText(base: string, mine: string, theirs: string, theirName: string): string {
  return diff3Merge(linesOf(mine), linesOf(base), linesOf(theirs))
    .flatMap(
      ({ ok, conflict }) =>
        ok ?? ['<<<<<<< your draft', ...conflict.a, '=======', ...conflict.b, `>>>>>>> ${theirName}`],
    )
    .join('\n');
}

/** Where both changed the same lines, both versions stay, between markers. An edit wins over the removal of its file. */
export function merged(
  base: PolicyDocument,
  mine: PolicyDocument,
  theirs: PolicyDocument,
  theirName: string,
): PolicyDocument {
  function merge(was: string | undefined, my: string | undefined, their: string | undefined) {
    if (isSameText(my, was)) return their;
    if (isSameText(their, was)) return my;
    return my === undefined || their === undefined ? (my ?? their) : mergeText(was ?? '', my, their, theirName);
  }
  return {
    source: merge(base.source, mine.source, theirs.source) ?? '',
    files: present(
      namesIn(mine, theirs).map((name) => [name, merge(fileOf(base, name), fileOf(mine, name), fileOf(theirs, name))]),
    ),
  };
}

const marker = /^(<{7}|={7}|>{7})( |$)/;

/** Markers left by a merge. They are found here, because in a block of text the server would take them as content. */
export function conflictsIn({ source, files }: PolicyDocument): PolicyProblem[] {
  const texts: [string | undefined, string][] = [[undefined, source], ...Object.entries(files)];
  return texts.flatMap(([file, text]) => {
    if (!text.includes('<<<<<<< ') && !text.includes('>>>>>>> ')) return [];
    const markers = text
      .split('\n')
      .flatMap((line, index) => (marker.test(line) ? [{ line: index + 1, opens: line.startsWith('<') }] : []));
    return markers
      .filter(({ opens }, index) => opens || index === 0)
      .map(({ line }) => ({
        file,
        line,
        path: '',
        message:
          'You and another admin both changed these lines. Keep what should stay, and delete the three marker lines.',
      }));
  });
}
