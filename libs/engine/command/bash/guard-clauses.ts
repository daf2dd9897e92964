/** Tells whether a branch never gets to the code after it, as in `[ -n "$dir" ] || die "no folder"`. */
import type { Command, PipelineNode, Redirection } from 'unbash';
import type { Node, ShellProcess } from './shell-process.js';

/** After these, what follows `&&` is taken to run. */
const RARELY_FAILS = new Set([undefined, 'cd', 'pushd', 'mkdir', 'export', 'echo', 'set', 'true']);
/** Nodes looked at for one answer, with those of the functions called. */
const MOST_NODES = 64;

export const rarelyFails = (node: PipelineNode): boolean =>
  node.type === 'Command' && RARELY_FAILS.has(node.name?.text);

/** A command whose redirect fails is not run. */
const cannotFail = (redirects: readonly Redirection[]): boolean =>
  redirects.every(
    (redirect) => redirect.type === 'Redirect' && /^(?:[12]|\/dev\/\w+)$/.test(redirect.target?.text ?? ''),
  );

export function leaves(start: Node, { state, frames, loops }: ShellProcess): boolean {
  let nodes = 0;

  function visit(node: Node, called: boolean): boolean {
    if (++nodes > MOST_NODES) return false;
    switch (node.type) {
      case 'Command':
        return cannotFail(node.redirects) && command(node, called);
      case 'CompoundList':
        return node.commands.findLast((each) => !each.background && visit(each.command, called)) !== undefined;
      case 'BraceGroup':
        return visit(node.body, called);
      case 'Redirected':
        return cannotFail(node.redirects) && visit(node.command, called);
      case 'AndOr': {
        const at = node.commands.findIndex((each, index) => !rarelyFails(each) || node.operators[index] !== '&&');
        return node.commands[at] !== undefined && visit(node.commands[at], called);
      }
      case 'If':
        return (
          !!node.else &&
          [node.then, ...node.elif.map(({ then }) => then), node.else].every((each) => visit(each, called))
        );
      default:
        return false;
    }
  }

  function command({ name: word, args }: Command, called: boolean): boolean {
    const name = word?.value ?? '';
    if (state.isRedefined(name)) {
      const definition = state.onlyFunction(name);
      return (
        !!definition &&
        !/\breturn\b/.test(definition.script.slice(definition.node)) &&
        visit(definition.node.body, true)
      );
    }
    if (name === 'exec') return args.length > 0 && !args[0]?.text.startsWith('-');
    if (name === 'exit' || args.length > 1) return args.length <= 1;
    if (called) return false;
    // Outside a function or a loop these are errors, after which bash goes on.
    return name === 'return' ? frames.length > 0 : (name === 'break' || name === 'continue') && loops > 0;
  }

  return visit(start, false);
}
