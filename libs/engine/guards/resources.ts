/** The files and URLs that an action touches. The guards find them, and the policy's rules are tried on them too. */
import type { Invocation, Word } from '../command/invocation.js';
import type { PathOptions } from './paths/path-glob.js';

export type Access = 'read' | 'write' | 'delete' | 'send';

interface Mention {
  /** False when a part of it comes from a variable or a substitution. */
  readonly known?: boolean;
  /** It is only named, as by `ls` or in a sentence, so no built-in rule on paths and no default on reading applies. */
  readonly named?: boolean;
  readonly invocation?: Invocation;
  readonly word?: Word;
}

export interface FileResource extends Mention, PathOptions {
  readonly kind: 'file';
  readonly access: Access;
  /** Normalised. */
  readonly path: string;
}

export interface UrlResource extends Mention {
  readonly kind: 'url';
  /** Unless it is `whole`, it may also be a bare host. */
  readonly url: string;
  /** A tool fetches it as it stands, so the SSRF guard applies in full. */
  readonly whole?: boolean;
  /** The addresses that the caller's DNS gave. */
  readonly resolved?: readonly string[];
}

export type Resource = FileResource | UrlResource;

/** The part of a hit that says where in a command its resource stands. */
export const placeOf = ({ invocation, word }: Pick<Mention, 'invocation' | 'word'>) =>
  invocation && word && { invocation, cause: [word], text: invocation.text, line: invocation.line };
