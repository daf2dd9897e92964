/** A rule's `when`, ready to run in bounded time. */
import type { ASTNode } from '@marcbachmann/cel-js';
import { compiledOnce } from '../compiled-once.js';
import { spend, TooCostly, withEffort } from '../effort.js';
import { compileRegex } from '../guards/regex.js';
import type { Requirement } from '../rules/fields.js';
import { cel, summaryOf } from './environment.js';
import { asWritten, metered } from './metering.js';
import { requirementsOf } from './requirements.js';
import { nameOf, nodesOf, textOf } from './syntax.js';
import type { Variables } from './variables.js';

/** Units of effort: about 50 milliseconds for one evaluation. */
const BUDGET = 200_000;
const COST = { compiledCharacter: 4, evaluatedCharacter: 0.05, failure: 100 };

/** Why a condition has no value. */
export interface Failure {
  readonly failure: string;
}

const patternIn = (node: ASTNode): string[] | string =>
  (node.op === 'rcall' && node.args[0] === 'matches' && textOf(node.args[2][0])) || [];

export class Condition {
  readonly requirements: readonly Requirement[];
  /** The variables that it names, with each of their fields: `agent` and `agent.name`. */
  readonly reads: ReadonlySet<string>;
  /** Held, so that no evaluation pays for compiling one again. */
  readonly expressions: readonly object[];
  private readonly run: (variables: Variables) => unknown;

  /** `source` has passed `checkCondition`. */
  constructor(private readonly source: string) {
    spend(COST.compiledCharacter * source.length);
    const { ast } = cel().parse(source);
    const nodes = nodesOf(ast);
    this.requirements = requirementsOf(ast);
    this.reads = new Set(nodes.flatMap((node) => nameOf(node) ?? []));
    this.expressions = nodes.flatMap(patternIn).map(compileRegex);
    const program = cel().parse(metered(ast));
    const { error } = program.check();
    if (error) throw error;
    this.run = program;
  }

  evaluate(variables: Variables): boolean | Failure {
    spend(COST.evaluatedCharacter * this.source.length);
    try {
      const value = withEffort(BUDGET, () => {
        const result = this.run(variables);
        // `||` and `exists` swallow an error on one side, also this one.
        spend(0);
        return result;
      });
      return typeof value === 'boolean' ? value : { failure: 'its value is neither true nor false' };
    } catch (error) {
      // This throws if it was the caller's effort that ran out, and not the condition's.
      spend(COST.failure);
      return {
        failure: error instanceof TooCostly ? 'it takes too many steps on this action' : asWritten(summaryOf(error)),
      };
    }
  }
}

export const compileCondition = compiledOnce((source) => new Condition(source));
