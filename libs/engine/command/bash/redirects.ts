/** Reads a command's redirects into the files that it opens and the input that it gets. */
import type { Redirect as RedirectNode, Redirection } from 'unbash';
import type { Input, Redirect, Word } from '../invocation.js';
import { Slot } from './state.js';
import type { Walker } from './shell-process.js';

export interface Streams {
  readonly redirects: readonly Redirect[];
  readonly input: Input | undefined;
  /** Standard output goes elsewhere than down the pipe. */
  readonly diverted: boolean;
}

export function readRedirects(nodes: readonly Redirection[], walker: Walker): Streams {
  const redirects: Redirect[] = [];
  let { input } = walker;
  let diverted = false;
  for (const node of nodes) {
    const reads = node.operator[0] === '<';
    const { descriptor } = node;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : descriptor ? -1 : reads ? 0 : 1;
    if (node.type !== 'Redirect') {
      const text =
        node.type === 'HereDoc' ? walker.words.heredoc(node) : node.target && walker.words.value(node.target);
      if (text && number === 0) input = { kind: 'text', text };
      continue;
    }
    for (const target of targetsOf(node, walker)) {
      const aside = number !== (reads ? 0 : 1);
      if (number > 2) walker.state.scope.set(Slot.descriptor(number), [target]);
      if (reads) redirects.push({ access: 'read', target, aside });
      if (!reads || node.operator === '<>') {
        redirects.push({ access: 'write', target, aside: aside || reads, append: node.operator.endsWith('>>') });
      }
      if (number === 0) input = { kind: 'file', path: target };
      diverted ||= number === 1 && target.text !== '/dev/stdout' && !target.text.startsWith('>(');
    }
  }
  return { redirects, input, diverted };
}

/** `>&3` stands for the file that descriptor 3 was opened on, and `2>&1` for none. */
function targetsOf({ target, operator }: RedirectNode, walker: Walker): readonly Word[] {
  const words = target ? walker.words.fields(target) : [];
  const text = words[0]?.text ?? '';
  if (!operator.endsWith('&') || !/^(?:\d+-?|-)$/.test(text)) return words;
  return walker.state.scope.get(Slot.descriptor(text)) ?? [];
}
