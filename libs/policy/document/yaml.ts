/** Reads YAML into a tree of text with line numbers. Scalars stay as written, so `off` and long ids survive. */
import { Composer, isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, Parser } from 'yaml';
import type { Alias, CST, YAMLError, YAMLMap } from 'yaml';
import { quote, type Problem, type Written } from '../problem.js';

export interface Scalar {
  readonly kind: 'scalar';
  readonly line: number;
  readonly text: string;
  /** Unquoted, so that YAML would read `off` as a boolean and `12` as a number. */
  readonly bare: boolean;
  readonly spelling?: Written<string>['spelling'];
}

export interface Entry {
  readonly key: string;
  readonly line: number;
  readonly value: Node;
}

export type Node =
  | Scalar
  | { readonly kind: 'list'; readonly line: number; readonly items: readonly Node[] }
  | { readonly kind: 'mapping'; readonly line: number; readonly entries: readonly Entry[] }
  /** Something that has been reported already. */
  | { readonly kind: 'broken'; readonly line: number };

export interface Tree {
  readonly root: Node;
  readonly problems: Problem[];
  /** Both entries stay in the tree. */
  readonly duplicateKeys: Problem[];
}

const MAX_DEPTH = 32;
/** What aliases may add to a document: each value counts 1, and 1 more for each 100 characters. */
const MAX_EXPANSION = 50_000;
const standardTag = /^tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)$/;

const remedies: Partial<Record<YAMLError['code'], string>> = {
  BAD_INDENT: 'line it up with the entries beside it, and close any open bracket',
  BAD_DQ_ESCAPE: 'double the backslash, or use single quotes',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and put a value that holds ": " in quotes',
};

/** The parser notices these only by their effect, often on another line. */
const pastingFaults: readonly [RegExp, string][] = [
  [/^ *\t[ \t]*[^\s#]/, 'the line is indented with a tab; indent with spaces'],
  [/^[ -]*([\w.]+:)?[\u00a0\u3000]/, 'the line holds a no-break or wide space; retype it as a plain one'],
  [/^\s*```/, 'a Markdown fence came along with the text; remove the line'],
];

class LimitExceeded extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export const childPath = (path: string, key: string): string => (path === '' ? key : `${path}.${key}`);

export const isNull = (node: Node): boolean =>
  node.kind === 'scalar' && node.bare && /^(|~|null|Null|NULL)$/.test(node.text);

export function readYaml(text: string): Tree {
  try {
    return new TreeReader(text).read();
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    return { root: { kind: 'broken', line: error.problem.line }, problems: [error.problem], duplicateKeys: [] };
  }
}

class TreeReader {
  private readonly lines = new LineCounter();
  private readonly problems: Problem[] = [];
  private readonly duplicateKeys: Problem[] = [];
  private readonly anchors = new Map<string, { node: Node; weight: number }>();
  private readonly unquotedGlobLines = new Set<number>();
  private weight = 0;
  private expansion = 0;

  constructor(private readonly text: string) {}

  read(): Tree {
    const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false });
    const [document, ...others] = composer.compose(this.tokens(), true, this.text.length);
    const root = this.convert(document?.contents, '', 1);
    for (const { contents, range } of others) {
      if (isScalar(contents) && contents.value === '') continue;
      this.report('', this.lineAt(range[0]), 'a second YAML document starts here; remove the "---" and merge the two');
    }

    const errors = new Map<number, YAMLError>();
    for (const error of document?.errors ?? []) {
      const line = this.lineAt(error.pos[0]);
      if (!errors.has(line) && !this.unquotedGlobLines.has(line)) errors.set(line, error);
    }
    if (errors.size > 0) this.reportSyntax(errors);
    // After a syntax error the tree is the parser's guess, and complaints about it would mislead.
    if (errors.size > 0) return { root: { kind: 'broken', line: 1 }, problems: this.problems, duplicateKeys: [] };
    return { root, problems: this.problems, duplicateKeys: this.duplicateKeys };
  }

  private reportSyntax(errors: ReadonlyMap<number, YAMLError>): void {
    const causes = this.text.split('\n').flatMap((text, index) => {
      const cause = pastingFaults.find(([pattern]) => pattern.test(text))?.[1];
      return cause ? { line: index + 1, cause } : [];
    });
    for (const { line, cause } of causes) this.report('', line, `invalid YAML: ${cause}`);
    const explained = new Set(causes.flatMap(({ line }) => [line - 1, line, line + 1]));
    for (const [line, { code, message }] of errors) {
      if (explained.has(line)) continue;
      const remedy = remedies[code] ?? 'check the indentation, and put a value with special characters in quotes';
      this.report('', line, `invalid YAML: ${message}; ${remedy}`);
    }
  }

  /** The composer recurses, and enough nesting takes the whole process down: depth is checked before it runs. */
  private *tokens(): Generator<CST.Token> {
    const parser = new Parser(this.lines.addNewLine);
    this.lines.addNewLine(0);
    for (const lexeme of new Lexer().lex(this.text)) {
      yield* parser.next(lexeme);
      if (parser.stack.length <= MAX_DEPTH) continue;
      const message = `nested more than ${MAX_DEPTH} levels deep; close the open brackets, or quote the value`;
      throw new LimitExceeded({ path: '', line: this.lineAt(parser.offset), message });
    }
    yield* parser.end();
  }

  private convert(source: unknown, path: string, parentLine: number): Node {
    if (isAlias(source)) return this.resolve(source, path);
    if (!isScalar(source) && !isSeq(source) && !isMap(source)) {
      return { kind: 'scalar', line: parentLine, text: '', bare: true };
    }
    const line = source.range ? this.lineAt(source.range[0]) : parentLine;
    const weightBefore = this.weight++;
    let node: Node;
    if (source.tag !== undefined && !standardTag.test(source.tag)) {
      this.report(path, line, `YAML reads ${quote(source.tag)} as a tag; put a value that starts with "!" in quotes`);
      node = { kind: 'broken', line };
    } else if (isScalar(source)) {
      const text = String(source.value);
      this.weight += Math.floor(text.length / 100);
      const [start = 0, end = 0] = source.range ?? [];
      const spelling = { text: this.text.slice(start, end), column: this.lines.linePos(start).col };
      node = { kind: 'scalar', line, text, spelling, bare: source.type === 'PLAIN' && !source.tag?.endsWith(':str') };
    } else if (isSeq(source)) {
      node = { kind: 'list', line, items: source.items.map((item, i) => this.convert(item, `${path}[${i}]`, line)) };
    } else {
      node = this.convertMapping(source, path, line);
    }
    if (source.anchor) this.anchors.set(source.anchor, { node, weight: this.weight - weightBefore });
    return node;
  }

  private convertMapping(source: YAMLMap, path: string, line: number): Node {
    const entries: Entry[] = [];
    const inherited: Entry[] = [];
    const firstLines = new Map<string, number>();
    for (const pair of source.items) {
      const key = this.convert(pair.key, path, line);
      if (key.kind === 'broken') {
        if (source.items.length === 1) return key;
        continue;
      }
      if (key.kind !== 'scalar') {
        this.report(path, key.line, 'a key must be a word; put a value that starts with "{" or "[" in quotes');
        continue;
      }
      const keyPath = childPath(path, key.text);
      const value = this.convert(pair.value, keyPath, key.line);
      const firstLine = firstLines.get(key.text);
      if (firstLine !== undefined) {
        const message = `duplicate key ${quote(key.text)}, first on line ${firstLine}; merge the two`;
        this.duplicateKeys.push({ path: keyPath, line: key.line, message });
      }
      firstLines.set(key.text, firstLine ?? key.line);
      if (key.bare && key.text === '<<') inherited.push(...this.mergedEntries(value, path));
      else entries.push({ key: key.text, line: key.line, value });
    }
    for (const entry of inherited) {
      if (firstLines.has(entry.key)) continue;
      firstLines.set(entry.key, entry.line);
      entries.push(entry);
    }
    return { kind: 'mapping', line, entries };
  }

  private mergedEntries(value: Node, path: string): readonly Entry[] {
    if (value.kind === 'mapping') return value.entries;
    if (value.kind === 'list') return value.items.flatMap((item) => this.mergedEntries(item, path));
    if (value.kind === 'scalar') this.report(path, value.line, '"<<" merges mappings; give it an alias of one');
    return [];
  }

  private resolve(alias: Alias, path: string): Node {
    const start = alias.range?.[0] ?? 0;
    const line = this.lineAt(start);
    const anchor = this.anchors.get(alias.source);
    if (!anchor) {
      const glob = quote(/^[^\n,#]*/.exec(this.text.slice(start, start + 200))?.[0].replace(/[\s\]}]+$/, '') ?? '*');
      this.unquotedGlobLines.add(line);
      this.report(path, line, `YAML reads an unquoted "*" as an alias; put the glob in quotes: ${glob}`);
      return { kind: 'broken', line };
    }
    this.weight += anchor.weight;
    this.expansion += anchor.weight;
    if (this.expansion > MAX_EXPANSION) {
      const message = `aliases expand to more than ${MAX_EXPANSION} values; write the values out, or use a shared file`;
      throw new LimitExceeded({ path, line, message });
    }
    return anchor.node;
  }

  private lineAt(offset: number): number {
    return this.lines.linePos(offset).line;
  }

  private report(path: string, line: number, message: string): void {
    this.problems.push({ path, line, message });
  }
}
