/** What is the same for every part of one action: who asks, where and when. Each part is worked out when a rule needs it. */
import type { Action, EvaluationRequest, ToolAction } from '#contract';
import type { Analysis } from '../command/analyse.js';
import type { Invocation, Word } from '../command/invocation.js';
import type { AgentVariables, ContextField } from '../conditions/variables.js';
import { mayChange } from '../decision/read-only.js';
import type { Facts } from '../facts.js';
import { normalisePath } from '../guards/paths/path.js';
import { isRecord } from '../guards/secrets/json.js';
import type { Moves } from '../own-work/moves.js';
import type { Place } from '../own-work/places.js';
import type { Memory } from '../session/memory.js';
import { contextNamedBy, contextSwitches } from './command-context.js';

/** Past so many values of one field of the context, it counts as unknown. */
const MOST_VALUES = 4;

/** CEL would take a key such as `constructor` for the type of a plain object. */
function toMaps(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(toMaps);
  return isRecord(value) ? new Map(Object.entries(value).map(([key, item]) => [key, toMaps(item)])) : value;
}

type AskerValues = Record<'kind' | `agent.${'name' | 'fleet' | 'owner' | 'labels'}`, readonly string[]>;

interface Inquiry {
  readonly request: EvaluationRequest;
  readonly facts: Facts;
  readonly memory: Memory;
  readonly place: Place;
  readonly moves: Moves;
  readonly outbound: readonly Invocation[];
}

export class Situation {
  readonly action: Action;
  readonly tool: ToolAction | undefined;
  private readonly analyses: readonly Analysis[];
  private who: AgentVariables | undefined;
  private asker: AskerValues | undefined;
  private given: ReadonlyMap<string, unknown> | undefined;
  private changing: ReadonlySet<Invocation> | undefined;
  private readonly contexts: Partial<Record<ContextField, { readonly values?: readonly string[] }>> = {};
  private readonly request: EvaluationRequest;
  private readonly facts: Facts;

  constructor(
    readonly inquiry: Inquiry,
    commands: readonly { readonly analysis: Analysis }[],
  ) {
    const { request, facts } = inquiry;
    [this.request, this.facts] = [request, facts];
    this.analyses = commands.map(({ analysis }) => analysis);
    this.action = request.action;
    this.tool = request.action.kind === 'tool' ? request.action : undefined;
  }

  get agent(): AgentVariables {
    if (this.who) return this.who;
    const { request, facts } = this;
    const { name = '', fleet = '', owner = '', labels = {} } = facts.agent ?? { ...request, name: request.agent };
    const { env_type = 'local', unattended = false } = facts.key ?? request;
    return (this.who = { name, fleet, owner, labels: new Map(Object.entries(labels)), env_type, unattended });
  }

  /** For the index, which looks at the same values only once. */
  get askerValues(): AskerValues {
    const { name, fleet, owner, labels } = this.agent;
    return (this.asker ??= {
      kind: [this.action.kind],
      'agent.name': [name],
      'agent.fleet': [fleet],
      'agent.owner': [owner],
      'agent.labels': Array.from(labels, ([label, value]) => `${label}=${value}`),
    });
  }

  get now(): number | undefined {
    return this.request.at === undefined ? this.facts.now : Date.parse(this.request.at);
  }

  get arguments(): ReadonlyMap<string, unknown> {
    const given = this.tool?.arguments;
    return (this.given ??= toMaps(isRecord(given) ? given : {}) as Map<string, unknown>);
  }

  get unsaved(): readonly string[] {
    return this.request.context?.unsaved ?? [];
  }

  /** The folder that a relative glob of an allow rule is confined to. */
  get root(): string | undefined {
    const root = this.request.context?.workspace || ('cwd' in this.action ? this.action.cwd : undefined);
    return root && normalisePath(root);
  }

  /** Of one invocation, or else of the whole action. */
  isReadOnly(invocation?: Invocation): boolean {
    const { action, analyses } = this;
    const changing = (this.changing ??= new Set(analyses.flatMap(mayChange)));
    if (invocation) return !changing.has(invocation);
    if (action.kind === 'command')
      return changing.size === 0 && analyses.every(({ hits }) => hits.every((hit) => hit.invocation));
    return action.kind === 'file' ? action.operation === 'read' : action.kind === 'url' || action.kind === 'message';
  }

  targetOf(launcher: Invocation | undefined): Word | undefined {
    return launcher && this.analyses.find(({ targets }) => targets.has(launcher))?.targets.get(launcher);
  }

  contextOf(field: ContextField, invocation?: Invocation): readonly string[] | undefined {
    const named = invocation && contextNamedBy(invocation, field);
    if (named) return named.known ? [named.text] : undefined;
    return (this.contexts[field] ??= { values: this.possibleValues(field) }).values;
  }

  private possibleValues(field: ContextField): string[] | undefined {
    const values = [this.request.context?.[field] ?? ''];
    for (const { invocations } of this.analyses) {
      for (const { text, known } of contextSwitches(invocations, field)) {
        if (!values.includes(text)) values.push(text);
        if (!known || values.length > MOST_VALUES) return undefined;
      }
    }
    return values;
  }
}
