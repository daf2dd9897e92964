/** Reads a command's redirects into the files that it opens and the input that it gets. */
import type { Redirect as RedirectNode, Redirection } from 'unbash';
import type { Input, Redirect, Word } from '../invocation.js';
import { capture, type Captured } from './output.js';
import type { Span } from './script-text.js';
import type { ShellProcess } from './shell-process.js';
import { Slot } from './state.js';
import { expandFields, expandHeredoc, expandValue } from './words.js';

interface Streams {
  readonly redirects: readonly Redirect[];
  readonly input: Input | undefined;
  /** Standard output goes elsewhere than down the pipe. */
  readonly diverted: boolean;
}

export function readRedirects(nodes: readonly Redirection[], shell: ShellProcess): Streams {
  const redirects: Redirect[] = [];
  let { input } = shell;
  let diverted = false;
  for (const node of nodes) {
    const reads = node.operator[0] === '<';
    const { descriptor } = node;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : descriptor ? -1 : reads ? 0 : 1;
    if (node.type !== 'Redirect') {
      const text =
        node.type === 'HereDoc' ? expandHeredoc(node, shell) : node.target && expandValue(node.target, shell);
      if (text && number === 0) input = { kind: 'text', text };
      continue;
    }
    for (const target of targetsOf(node, shell)) {
      const aside = number !== (reads ? 0 : 1);
      if (number > 2) shell.state.scope.set(Slot.descriptor(number), [target]);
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

/** Runs a block or a function with redirects of its own, which an invocation without a program carries. */
export function withRedirects(node: Span, streams: Streams, shell: ShellProcess, run: () => void): void {
  const { input, analyser } = shell;
  const reads = streams.redirects.filter(({ access }) => access === 'read');
  const writes = streams.redirects.filter(({ access }) => access === 'write');
  if (reads.length > 0) analyser.run(shell.invocation(node, [], { redirects: reads, input: streams.input }));
  shell.input = streams.input;
  let captured: Captured | undefined;
  if (streams.diverted) captured = capture(shell, run);
  else run();
  shell.input = input;
  if (writes.length === 0) return;
  const fed: Input | undefined = captured && { kind: 'pipe', from: captured.from };
  const writer = shell.invocation(node, [], { redirects: writes, input: fed });
  if (captured?.output) analyser.reportFor(writer).prints(captured.output);
  analyser.run(writer);
}

/** `>&3` stands for the file that descriptor 3 was opened on, and `2>&1` for none. */
function targetsOf({ target, operator }: RedirectNode, shell: ShellProcess): readonly Word[] {
  const words = target ? expandFields(target, shell) : [];
  const text = words[0]?.text ?? '';
  if (!operator.endsWith('&') || !/^(?:\d+-?|-)$/.test(text)) return words;
  return shell.state.scope.get(Slot.descriptor(text)) ?? [];
}
