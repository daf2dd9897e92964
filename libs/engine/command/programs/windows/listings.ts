/** Works out which files a listing hands to the command after it, as in `Get-ChildItem -Recurse | Remove-Item`. */
import { literal, withText, type Invocation, type Word } from '../../invocation.js';
import { parameterReader } from '../../powershell/parameters.js';
import { upstreamOf, narrows } from './cmdlet.js';
import { Switches } from './switches.js';

export interface Item {
  readonly path: Word;
  /** It was found by walking a tree, so acting on each such item acts on the tree. */
  readonly walked: boolean;
}

const readListing = parameterReader(
  'path|literalpath|lp@ filter@ recurse|s include= exclude= depth= attributes= directory|ad file|af hidden name',
);

/** The files that a command is given by these words, or else by its pipeline. */
export function itemsOf(words: readonly Word[], invocation: Invocation): Item[] {
  const { input } = invocation;
  if (words.length > 0)
    return words.flatMap(
      (path) => (isListed(path) && listed(path.from ?? [])) || { path: onDrive(path, invocation), walked: false },
    );
  if (input?.kind === 'text') {
    const lines = input.text.text.split('\n').filter(Boolean);
    return lines.map((text) => ({ path: { text, known: input.text.known, glob: text.includes('*') }, walked: false }));
  }
  return input
    ? (listed(upstreamOf(invocation)) ?? [{ path: { text: 'each piped path', known: false }, walked: false }])
    : [];
}

/** `\Windows` is on the current drive, which is taken to be the system's when nothing says otherwise. */
export const onDrive = (path: Word, { cwd }: Invocation): Word =>
  /^\\(?!\\)/.test(path.text) && !/^[a-z]:/i.test(cwd ?? '') ? withText(path, `C:${path.text}`) : path;

/** The word is a listing's whole output, not a path made with it. */
const isListed = ({ known, text }: Word) => !known && /^(?:\$\(.*\)|%.)$/s.test(text);

function listed(from: readonly Invocation[]): Item[] | undefined {
  const lister = from.findLast(({ program }) => ['get-childitem', 'get-item', 'dir', 'where'].includes(program));
  if (!lister) return undefined;
  if (lister.shell === 'cmd') {
    const { operands } = new Switches(lister.args);
    const walked = new Switches(lister.args).has('s', 'r');
    return [{ path: { text: operands.at(-1)?.text ?? '*', known: false }, walked }];
  }
  const parameters = readListing(lister.args);
  const filtered = from.some(narrows) || parameters.has('exclude', 'directory', 'hidden', 'attributes');
  const pattern = parameters.values('filter', 'include')[0]?.text ?? (filtered ? '<some>' : '*');
  const folders = parameters.has('path') ? parameters.values('path') : [literal('.')];
  return folders.map((folder) => {
    const itself = lister.program === 'get-item' || (folder.glob && !filtered) || /\w\.\w+$|\.env$/.test(folder.text);
    const text = itself && pattern === '*' ? folder.text : `${folder.text.replace(/[\\/]$/, '')}\\${pattern}`;
    return {
      path: { text, known: folder.known, glob: text.includes('*') },
      walked: parameters.has('recurse', 'depth'),
    };
  });
}
