/** Where the cursor stands in a YAML document. It is read from the text, since a half-typed document has no sound tree. */

export interface Place {
  /** The keys that lead here, outermost first. */
  path: string[];
  /** Whether a key could start here. */
  takesKey: boolean;
  /** The key or value so far. */
  typed: string;
}

/** The keys that enclose a key at `column`, outermost first, read from the indentation above it. */
function pathTo(above: readonly string[], column: number): string[] {
  const path = [];
  let depth = column;
  for (const line of above.toReversed()) {
    const [, indent = '', key] = /^([ -]*)(\w+):/.exec(line) ?? [];
    if (key === undefined || indent.length >= depth) continue;
    path.unshift(key);
    depth = indent.length;
  }
  return path;
}

const finishedValue = /^(?:"(?:\\.|[^"\\])*" *|'(?:''|[^'])*' *|[^"',\]}][^,\]}]*)(?=[,\]}])/;

/** `before` is the document up to the cursor. Brackets are followed within its last line. */
export function placeAfter(before: string): Place {
  const lines = before.split('\n');
  const [, lead = '', line = ''] = /^([ -]*)(.*)/.exec(lines.pop() ?? '') ?? [];
  const path = pathTo(lines, lead.length);
  const brackets: { depth: number; isMapping: boolean }[] = [];
  let [typed, takesKey] = [line, true];
  for (;;) {
    const [pair, key]: (string | undefined)[] = (takesKey && /^(\w+): /.exec(typed)) || [];
    const [first, inner] = [typed.charAt(0), brackets.at(-1)];
    let token = pair ?? first;
    if (key) {
      path.push(key);
      takesKey = false;
    } else if (first === '{' || first === '[') {
      takesKey = first === '{';
      brackets.push({ depth: path.length, isMapping: takesKey });
    } else if (inner && /[,\]}]/.test(first)) {
      path.length = inner.depth;
      takesKey = first === ',' && inner.isMapping;
      if (first !== ',') brackets.pop();
    } else {
      const value = inner && finishedValue.exec(typed);
      if (!value) return { path, takesKey, typed };
      token = value[0];
    }
    typed = typed.slice(token.length).trimStart();
  }
}
