/** The tree that the PowerShell parser builds: only as much of the grammar as decides what would run. */

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Step {
  /** A member's name, or the expression in `[…]`. */
  readonly key: Expression;
  readonly indexes?: boolean;
  /** Present when it is a method call. */
  readonly args?: readonly Expression[];
}

export interface Command extends Span {
  readonly kind: 'command';
  readonly name: Expression;
  readonly args: readonly Expression[];
  readonly redirects: readonly Expression[];
}

export type Expression =
  | { readonly kind: 'text'; readonly parts: readonly (string | Expression)[]; readonly bare?: boolean }
  | { readonly kind: 'variable'; readonly name: string; readonly splat?: boolean }
  /** `(…)`, `$(…)` and `@(…)`. */
  | { readonly kind: 'group'; readonly body: readonly Statement[] }
  | ({ readonly kind: 'block'; readonly body: readonly Statement[] } & Span)
  /** The conditions and blocks of a statement that is used as a value. */
  | { readonly kind: 'branches'; readonly parts: readonly Statement[] }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'table'; readonly entries: readonly (readonly [Expression, Statement])[] }
  | { readonly kind: 'type'; readonly name: string; readonly operand?: Expression }
  /** Members, method calls and indexes in a row. */
  | ({ readonly kind: 'access'; readonly target: Expression; readonly steps: readonly Step[] } & Span)
  /** Operators in order, without precedence. A unary one has an empty text before it. */
  | {
      readonly kind: 'operation';
      readonly first: Expression;
      readonly rest: readonly (readonly [string, Expression])[];
    }
  | Command;

export type Statement =
  | { readonly kind: 'pipeline'; readonly elements: readonly Expression[] }
  | { readonly kind: 'assignment'; readonly target: Expression; readonly appends: boolean; readonly value: Statement };

export class ParseError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

export const plain = (text: string): Expression => ({ kind: 'text', parts: [text], bare: true });

/** The body of a statement that is only a block. */
export function blockOf(statement: Statement): readonly Statement[] | undefined {
  const [only] = statement.kind === 'pipeline' ? statement.elements : [];
  return only?.kind === 'block' ? only.body : undefined;
}
