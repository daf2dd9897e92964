/** YAML settings. Only the top-level section that changes is written again; the rest keeps every byte. */
import { isCollection, isMap, isScalar, parseDocument, type Document } from 'yaml';
import { lineAt, type Place, type SettingsDocument } from './document.js';

export class YamlDocument implements SettingsDocument {
  constructor(private source: string) {}

  value(): unknown {
    const document = parseDocument(this.source, { version: '1.1', logLevel: 'silent' });
    const [first] = document.errors;
    if (first) throw new Error(`line ${lineAt(this.source, first.pos[0])} is not valid YAML (${first.code})`);
    return document.toJS() ?? {};
  }

  set(place: Place, value: unknown): void {
    this.change(place, (section) => {
      for (let depth = place.length - 1; depth > 0; depth--) {
        const parent = section.getIn(place.slice(0, depth), true);
        // `hooks: {}` and `hooks:` are how an unused section is written.
        if (isCollection(parent) && parent.items.length === 0) parent.flow = false;
        else if (isScalar(parent))
          section.setIn(place.slice(0, depth), section.createNode(typeof place[depth] === 'number' ? [] : {}));
      }
      section.setIn(place, section.createNode(value));
    });
  }

  remove(place: Place): void {
    this.change(place, (section) => section.deleteIn(place));
  }

  text(): string {
    return this.source;
  }

  private change([key]: Place, edit: (section: Document) => void): void {
    if (this.source !== '' && !this.source.endsWith('\n')) this.source += '\n';
    const [start, end] = this.rangeOf(key);
    const before = this.source.slice(start, end);
    const section = parseDocument(before, { logLevel: 'silent' });
    edit(section);
    const isEmpty = isMap(section.contents) && section.contents.items.length === 0;
    const indentSeq = !/^( *)[\w"'-]+:\n\1- /m.test(before || this.source);
    const after = isEmpty ? '' : section.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false });
    this.source = this.source.slice(0, start) + after + this.source.slice(end);
  }

  /** Of the section's lines, without the comments that follow it. A missing section goes at the end. */
  private rangeOf(key: Place[number] | undefined): [number, number] {
    const { contents, range } = parseDocument(this.source, { logLevel: 'silent' });
    if (!isMap(contents)) return [this.source.length, this.source.length];
    if (contents.flow) return [0, this.source.length];
    const at = contents.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key);
    const [start, next = range[1]] = [at, at + 1].map((index) => contents.items[index]?.key.range[0]);
    if (start === undefined) return [range[1], range[1]];
    const lines = this.source.slice(start, next).split(/(?<=\n)/);
    const last = lines.findLastIndex((line) => !/^\s*(?:#.*)?\n?$/.test(line));
    return [start, start + lines.slice(0, last + 1).join('').length];
  }
}
