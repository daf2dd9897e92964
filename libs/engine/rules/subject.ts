/** One thing that a rule is tried on: an invocation, or an action of another kind. */
import type { ToolAction } from '#contract';
import type { Invocation, Word } from '../command/invocation.js';
import { contextFields, type ContextField } from '../conditions/variables.js';
import { lineage } from '../decision/circumstances.js';
import { Candidate } from '../decision/command-pattern.js';
import { foldPath, fromHome } from '../guards/paths/path.js';
import { splitPath, type SplitPath } from '../guards/paths/path-glob.js';
import type { FileResource, UrlResource } from '../guards/resources.js';
import { holding, wordsOf } from '../guards/tool-names.js';
import { isWithin } from '../own-work/places.js';
import type { Hit } from '../rule.js';
import type { Field, Fields } from './fields.js';
import { hostsOf, leavesMachine } from './hosts.js';
import type { Situation } from './situation.js';

const splits = new WeakMap<FileResource, SplitPath>();

export function splitOf(file: FileResource): SplitPath {
  const split = splits.get(file) ?? splitPath(file.path);
  splits.set(file, split);
  return split;
}

export const toolName = ({ server, name }: ToolAction): string => `${server.trim()}/${name.trim()}`;

/** The first name of an anchored path, marked so that it is not taken for another. */
export const rootOf = (folded: string): string => `<${/^\/?([^/]*)/.exec(folded)?.[1]}>`;

/** Each path as globs see it, with a slash on both sides. A folder that is taken whole also gives its first name. */
function pathValues(files: readonly FileResource[]): string[] | undefined {
  const values: string[] = [];
  for (const { path, glob, recursive } of files) {
    const folded = foldPath(path);
    if (glob || (recursive && folded === '/')) return undefined;
    for (const spelling of new Set([folded, fromHome(folded)])) {
      values.push(`/${spelling}/`);
      if (recursive) values.push(rootOf(spelling));
    }
  }
  return values;
}

const CODING_AGENT = /^(?:claude|codex|gemini|cursor|copilot|hermes)$/;
const BOOKKEEPING = holding('todos?|task|agent|plan|think|skill|bash_output|kill_shell|ask_user|tool_search');

/** A coding agent's own tools for planning and delegating. What a subagent does is judged call by call. */
const staysInAgent = ({ server, name }: ToolAction): boolean =>
  CODING_AGENT.test(server) && BOOKKEEPING.test(wordsOf(name));

const NONE: readonly string[] = [];

export class Subject implements Fields {
  readonly files: FileResource[] = [];
  readonly urls: UrlResource[] = [];
  /** What the built-in rules found in it. */
  readonly hits: Hit[] = [];
  private spelled: Candidate | undefined;

  /** `text` is what a finding quotes. */
  constructor(
    readonly situation: Situation,
    readonly text: string,
    readonly invocation?: Invocation,
  ) {}

  get candidate(): Candidate | undefined {
    return (this.spelled ??= this.invocation && new Candidate(this.invocation));
  }

  get place(): Pick<Hit, 'text' | 'line' | 'invocation'> {
    return { text: this.text, line: this.invocation?.line, invocation: this.invocation };
  }

  get args(): string[] {
    return this.invocation?.args.map(({ text }) => text) ?? [];
  }

  /** It can carry something off the machine. Even the address of a request can. */
  get isOutbound(): boolean {
    const { invocation, urls, files, hits, situation } = this;
    const { tool, inquiry } = situation;
    if (invocation ? inquiry.outbound.includes(invocation) : tool && !staysInAgent(tool)) return true;
    const pushes = invocation?.program === 'git' && this.args.includes('push');
    return (
      pushes ||
      this.ownTarget !== undefined ||
      urls.some(leavesMachine) ||
      files.some(({ access }) => access === 'send') ||
      hits.some(({ rule }) => rule.category === 'publish')
    );
  }

  /** The hosts, containers and pods that it runs in, innermost first. */
  get targets(): Word[] {
    if (!this.invocation?.remote) return [];
    return lineage(this.invocation).flatMap(({ remote, parent }) => (remote && this.situation.targetOf(parent)) || []);
  }

  /** Where it runs other commands. */
  get ownTarget(): Word | undefined {
    return this.situation.targetOf(this.invocation);
  }

  /** Whether it runs in the project from this folder, and no link leads it or its files out again. */
  staysInProject(folder: string): boolean {
    const { place, moves } = this.situation.inquiry;
    const paths = [folder, ...this.files.map(({ path }) => path)];
    return (
      place.isInProject(folder) &&
      !paths.some((path) => moves.isBehindLink(path) || place.links.meets(path, (link) => isWithin(path, link)))
    );
  }

  /** Each value that the field may have here. Undefined if it cannot be known. */
  contextOf(field: ContextField): readonly string[] | undefined {
    return this.situation.contextOf(field, this.candidate?.prefixed?.invocation ?? this.invocation);
  }

  valuesOf(field: Field): readonly string[] | undefined {
    const { situation, invocation, files, urls, hits } = this;
    switch (field) {
      case 'spellings':
        return this.candidate?.words ?? [this.text];
      case 'words':
        return (invocation ? lineage(invocation) : []).flatMap(({ program, name, args }) => [
          program,
          name.text,
          ...args.map(({ text }) => text),
        ]);
      case 'finding':
        return hits.length === 0 ? NONE : hits.map(({ rule }) => rule.id);
      case 'path':
        return files.length === 0 ? NONE : pathValues(files);
      case 'host':
        return urls.length === 0
          ? NONE
          : urls.map(hostsOf).flatMap(({ hosts, resolved }) => [...hosts, ...resolved].map(({ name }) => name));
      case 'tool':
        return situation.tool ? [toolName(situation.tool)] : NONE;
      case 'target':
        return invocation?.remote || this.ownTarget
          ? [...this.targets, this.ownTarget].flatMap((target) => target?.text ?? [])
          : NONE;
      case 'program':
        return [invocation?.program ?? ''];
      case 'args':
        return this.args;
      case 'kind':
      case 'agent.name':
      case 'agent.fleet':
      case 'agent.owner':
      case 'agent.labels':
        return situation.askerValues[field];
      default:
        return this.contextOf(contextFieldOf[field]);
    }
  }
}

const contextFieldOf = Object.fromEntries(contextFields.map((field) => [`context.${field}`, field])) as Record<
  `context.${ContextField}`,
  ContextField
>;
