/** The bash reader. */
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { literal, type Redirect } from '../invocation.js';
import { programName } from '../paths.js';
import type { Reader } from '../reader.js';

export const readBash: Reader = (source, analyser) => {
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Script' && node.errors?.[0]) analyser.syntaxError(source, node.errors[0].message);
    analyser.nested(() => forEachChild(node, visit));
    if (node.type !== 'Command' || !node.name) return;
    analyser.run({
      ...source,
      program: programName(node.name.value),
      name: literal(node.name.value),
      args: node.args.map((word) => literal(word.type === 'Word' ? word.value : word.text)),
      redirects: node.redirects.flatMap((redirect): Redirect[] =>
        redirect.type === 'Redirect' && redirect.target
          ? [{ access: redirect.operator === '<' ? 'read' : 'write', target: literal(redirect.target.value) }]
          : [],
      ),
      shell: 'bash',
      text: source.text.slice(node.pos, node.end),
    });
  };
  visit(parse(source.text));
};
