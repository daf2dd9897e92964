/** Divides an action into the subjects that rules are tried on. */
import { actionText, type Action } from '#contract';
import type { Invocation } from '../command/invocation.js';
import type { Guarded } from '../guards/actions.js';
import { namedPaths } from '../guards/paths/named-paths.js';
import type { Resource } from '../guards/resources.js';
import type { ReadCommand } from '../decision/read-command.js';
import type { Hit } from '../rule.js';
import type { Situation } from './situation.js';
import { Subject, toolName } from './subject.js';

/** Without a tool's arguments and a container's flags, in which a secret is known only by where it stands. */
function nameOf(action: Action): string {
  if (action.kind === 'tool') return toolName(action);
  return action.kind === 'container' ? action.image : action.kind === 'file' ? action.path : actionText(action);
}

export class Subjects {
  /** The action itself. Of a command it holds only what belongs to no invocation, such as a syntax error. */
  readonly action: Subject;
  /** In the order in which they would run. */
  readonly all: readonly Subject[];
  /** The whole text of each command that is more than one invocation, for patterns such as `curl * | sh`. */
  readonly texts: readonly Subject[];
  private readonly byInvocation = new Map<Invocation, Subject>();
  private launchers: ReadonlySet<unknown> | undefined;

  /** `own` is what the guards found outside any command. */
  constructor(situation: Situation, own: Guarded, commands: readonly ReadCommand[], needsNamedPaths: boolean) {
    this.action = new Subject(situation, nameOf(situation.action));
    for (const invocation of commands.flatMap(({ judged }) => judged))
      this.byInvocation.set(invocation, new Subject(situation, invocation.text, invocation));

    for (const resource of own.resources) this.add(resource);
    for (const hit of own.hits) this.action.hits.push(hit);
    for (const { analysis, resources, hits } of commands) {
      for (const resource of resources) this.add(resource);
      for (const { address: word, invocation } of analysis.connections)
        this.add({ kind: 'url', url: word.text, known: word.known, word, invocation });
      if (needsNamedPaths) for (const file of namedPaths(analysis.invocations, analysis.effects)) this.add(file);
      for (const hit of hits) this.of(hit)?.hits.push(hit);
    }

    const invocations = [...this.byInvocation.values()];
    const counts = situation.action.kind !== 'command' || invocations.length === 0 || this.action.hits.length > 0;
    this.all = counts ? [this.action, ...invocations] : invocations;
    this.texts = commands
      .filter(({ command, judged }) => command !== '' && judged[0]?.text !== command.trim())
      .map(({ command }) => new Subject(situation, command));
  }

  of({ invocation }: Pick<Hit, 'invocation'>): Subject | undefined {
    return invocation ? this.byInvocation.get(invocation) : this.action;
  }

  /** Whether it starts another program elsewhere. */
  runsRemotely({ invocation }: Subject): boolean {
    this.launchers ??= new Set([...this.byInvocation.keys()].map(({ remote, parent }) => remote && parent));
    return this.launchers.has(invocation);
  }

  private add(resource: Resource): void {
    if (resource.kind === 'file') this.of(resource)?.files.push(resource);
    else this.of(resource)?.urls.push(resource);
  }
}
