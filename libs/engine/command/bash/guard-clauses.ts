/** Tells whether a branch never gets to the code after it, as in `[ -n "$dir" ] || die "no folder"`. */
import type { AndOr, Command, CompoundList, PipelineNode, Redirection } from 'unbash';
import type { ShellState } from './state.js';

/** After these, what follows `&&` is taken to run. */
const RARELY_FAILS = new Set([undefined, 'cd', 'pushd', 'mkdir', 'export', 'echo', 'set', 'true']);
/** Nodes looked at for one answer, with those of the functions called. */
const MOST_NODES = 64;

export const rarelyFails = (node: PipelineNode): boolean =>
  node.type === 'Command' && RARELY_FAILS.has(node.name?.text);

interface Place {
  readonly state: ShellState;
  /** Elsewhere, `return`, `break` and `continue` are errors, after which bash goes on. */
  readonly inFunction: boolean;
  readonly loops: number;
}

/** A command whose redirect fails is not run. */
const cannotFail = (redirects: readonly Redirection[]): boolean =>
  redirects.every(
    (redirect) => redirect.type === 'Redirect' && /^(?:[12]|\/dev\/\w+)$/.test(redirect.target?.text ?? ''),
  );

export function leaves(start: PipelineNode | AndOr | CompoundList, place: Place): boolean {
  const { state } = place;
  let nodes = 0;

  function visit(node: typeof start, called: boolean): boolean {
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
    return name === 'return' ? place.inFunction : (name === 'break' || name === 'continue') && place.loops > 0;
  }

  return visit(start, false);
}
