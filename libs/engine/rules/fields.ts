/** The texts of an action by which rules are indexed, and what a rule requires of them. */
import type { ContextField } from '../conditions/variables.js';

export type Field =
  /** The words of every spelling of an invocation, as deny and ask patterns see it. */
  | 'spellings'
  /** The words of an invocation and of its wrappers, as allow patterns see them. */
  | 'words'
  | 'finding'
  | 'path'
  | 'host'
  | 'tool'
  | 'target'
  | 'kind'
  | 'program'
  | 'args'
  | `agent.${'name' | 'fleet' | 'owner' | 'labels'}`
  | `context.${ContextField}`;

/** In a clue, it stands for the start or the end of a value. */
export const edge = '\n';

/** The field has a value, and each of these parts stands in one of its values. They are in lower case, and of ASCII. */
export interface Clue {
  readonly field: Field;
  readonly parts: readonly string[];
}

/** A rule can match only where one of these clues is found. */
export type Requirement = readonly Clue[];

export interface Fields {
  /** Undefined if it could hold anything. */
  valuesOf(field: Field): readonly string[] | undefined;
}

/** An array that was built item by item has room for 16 more, which is most of the size of a short one that is kept. */
export const trimmed = <Item>(items: readonly Item[]): Item[] => items.slice();

/** What a clue can use of a glob's plain parts, where the words may be joined in another order. */
export const wordsIn = (parts: readonly string[]): string[] =>
  trimmed([...new Set(parts.flatMap((part) => part.split(' ')))].filter((word) => word.length > 2));
