/** Follows text through the pipes, substitutions and files of one command. */
import { sourcesOf, type Invocation, type Word } from './invocation.js';
import { baseName, isAnchored, resolvePath } from './paths.js';

/** What a text is made from, as bits that add up along a pipeline. */
export const Origin = { downloaded: 1, decoded: 2, environment: 4 } as const;
export const FOREIGN = Origin.downloaded | Origin.decoded;

export interface WrittenFile {
  origin: number;
  /** Every text that it was given: a write may sit in a branch that is not taken. */
  readonly versions: Word[];
  copyOf?: string;
  linkTo?: string;
  /** It holds an earlier version of this other file. */
  versionOf?: string;
}

export class DataFlow {
  /** Rises whenever a file gets a text or an origin that it did not have. */
  version = 0;
  private readonly outputs = new Map<Invocation, Word>();
  private readonly origins = new Map<Invocation, number>();
  private readonly files = new Map<string, WrittenFile>();
  private readonly installed = new Map<string, WrittenFile>();
  private readonly foreignFolders = new Set<string>();
  private secrets: Map<Invocation, string> | undefined;
  private oldVersions: Map<Invocation, string> | undefined;

  prints(invocation: Invocation, text: Word): void {
    this.outputs.set(invocation, text);
  }

  outputOf(invocation: Invocation): Word | undefined {
    return this.outputs.get(invocation);
  }

  /** A program that it started prints this secret. */
  printsSecret(invocation: Invocation, name: string): void {
    (this.secrets ??= new Map()).set(invocation, name);
  }

  secretOf(invocation: Invocation): string | undefined {
    return this.secrets?.get(invocation);
  }

  printsVersionOf(invocation: Invocation, path: string): void {
    (this.oldVersions ??= new Map()).set(invocation, path);
  }

  get hasOldVersions(): boolean {
    return this.oldVersions !== undefined;
  }

  /** The files of which the invocation prints, or is fed, an earlier version. */
  versionsCarriedBy(invocation: Invocation): string[] {
    const { oldVersions } = this;
    if (!oldVersions) return [];
    return [invocation, ...(sourcesOf(invocation.input) ?? [])].flatMap((each) => oldVersions.get(each) ?? []);
  }

  /** A wrapper prints what its program prints, so the mark climbs. */
  mark(invocation: Invocation, origin: number): void {
    if (origin === 0) return;
    for (let at: Invocation | undefined = invocation; at; at = at.parent) {
      this.origins.set(at, this.originOf(at) | origin);
    }
  }

  /** Passes on to an invocation the origins of its input and arguments. */
  inherit(invocation: Invocation): void {
    if (this.origins.size === 0) return;
    let origin = this.originOfAll(sourcesOf(invocation.input));
    for (const word of invocation.args) origin |= this.originOfAll(word.from);
    this.mark(invocation, origin);
  }

  originOf(invocation: Invocation): number {
    return this.origins.get(invocation) ?? 0;
  }

  originOfAll(invocations: readonly Invocation[] | undefined): number {
    return invocations?.reduce((origin, invocation) => origin | this.originOf(invocation), 0) ?? 0;
  }

  get hasFiles(): boolean {
    return this.files.size > 0;
  }

  file(path: string): WrittenFile | undefined {
    return this.files.get(path);
  }

  /** A file put into a `bin` folder, which its bare name may then run. */
  program(name: string): WrittenFile | undefined {
    return this.installed.get(name);
  }

  write(path: string, origin: number, text?: Word, append = false): WrittenFile {
    const file = this.files.get(path) ?? { origin: 0, versions: [] };
    this.files.set(path, file);
    if (/(?:^|\/)s?bin\/[^/]+$/.test(path)) this.installed.set(baseName(path), file);
    const isNew = text?.known && !append && !file.versions.some((version) => version.text === text.text);
    if (origin & ~file.origin || isNew) this.version++;
    file.origin |= origin;
    const earlier = append && text ? file.versions.pop() : undefined;
    if (text && (append || text.text !== file.versions.at(-1)?.text))
      file.versions.push(earlier ? concatenate(earlier, text) : text);
    return file;
  }

  /** Where a path leads when a folder on the way is a link that this command made. */
  behindLink(path: string): string | undefined {
    if (this.files.size === 0 || path.length > 1024) return undefined;
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const target = this.files.get(path.slice(0, end))?.linkTo;
      if (target !== undefined) return resolvePath(path.slice(end + 1), target);
    }
    return undefined;
  }

  unpack(folder: string): void {
    this.foreignFolders.add(folder);
    this.version++;
  }

  /** Whether a downloaded archive was unpacked into a folder above this path. */
  isUnpacked(path: string): boolean {
    if (this.foreignFolders.size === 0 || path.length > 1024) return false;
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (this.foreignFolders.has(path.slice(0, end))) return true;
    }
    return this.foreignFolders.has('.') && !isAnchored(path);
  }
}

/** Git takes `HEAD:web/a.ts` from the repository's root, so inside `web` that is `a.ts`, and not `web/a.ts`. */
export function isVersionOf(version: string, path: string, cwd: string | undefined): boolean {
  if (version === path || cwd === undefined) return version === path;
  const areInside = version.startsWith(`${cwd}/`) && path.startsWith(`${cwd}/`);
  return areInside && path.length < version.length && path.endsWith(version.slice(cwd.length));
}

/** Unlike `joinWords`, this leaves the strings unflattened, so that many appends stay linear. */
const concatenate = (first: Word, second: Word): Word => ({
  text: first.text + second.text,
  known: first.known && second.known,
});
