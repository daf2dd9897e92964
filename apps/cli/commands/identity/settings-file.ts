/** The identity settings as a YAML or JSON file. No error quotes it, since it may hold the client secret. */
import { isNode, LineCounter, parseDocument, stringify, type Document } from 'yaml';
import { GatehouseError } from '#client';
import { IdentityChange, Refusal, validated, type IdentitySettings, type ProblemDocument } from '#contract';
import { readText } from '../../policy-file.js';

export class SettingsFile {
  readonly settings: IdentityChange;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(private readonly path: string) {
    // Pasted text often has no-break spaces for its indentation.
    const text = readText(path).replace(/^[ \u00a0]+/gm, (indent) => ' '.repeat(indent.length));
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false });
    const [error] = this.document.errors;
    if (error) throw new Error(`${this.placeOf(error.pos[0])}: this is not YAML. ${error.message}.`);
    const written: unknown = this.document.toJS();
    if (!written || typeof written !== 'object' || Array.isArray(written))
      throw new Error(
        `${path} has no mapping of sign_in, workloads or separation_of_duties. To remove all three, write {}.`,
      );
    try {
      this.settings = validated(IdentityChange, written);
    } catch (refusal) {
      throw this.located(refusal);
    }
  }

  /** A refusal of these settings, with each of its errors on a line of its own that names its place in the file. */
  located(refusal: unknown): unknown {
    const problem = refusal instanceof Refusal ? refusal.members : refusal instanceof GatehouseError && refusal.problem;
    const errors = (problem ? problem.errors : undefined) as ProblemDocument['errors'];
    if (!errors) return refusal;
    const lines = errors.map(
      ({ path, message }) => `${this.placeOf(this.offsetOf(path.split('.')))}: ${path && `${path}: `}${message}`,
    );
    return new Error([`${this.path} is refused:`, ...lines].join('\n'));
  }

  private offsetOf(keys: string[]): number {
    const node: unknown = this.document.getIn(keys, true);
    if (isNode(node) && node.range) return node.range[0];
    return keys.length > 0 ? this.offsetOf(keys.slice(0, -1)) : 0;
  }

  private placeOf(offset: number): string {
    return `${this.path}:${this.lines.linePos(offset).line}`;
  }
}

export function settingsText(
  { revision, redirect_uri, warnings, ...settings }: IdentitySettings,
  tenantId: string,
): string {
  const notes = [
    `Revision ${revision} of the tenant whose id is ${tenantId}`,
    `The redirect URI is ${redirect_uri}`,
    ...warnings,
  ];
  return `${notes.map((line) => `# ${line}\n`).join('')}${stringify(settings, { lineWidth: 0 })}`.trimEnd();
}
