/** A position in a text, which the parsers move with sticky patterns. */
export class TextCursor {
  at = 0;

  constructor(readonly text: string) {}

  /** Moves past the pattern, if it matches here. */
  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }
}
