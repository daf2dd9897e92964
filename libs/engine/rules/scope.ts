/** When a rule holds: its span of time, and its condition. */
import { compileCondition, type Condition, type Failure } from '../conditions/condition.js';
import { contextFields, type ContextField, type Variables } from '../conditions/variables.js';
import type { RuleSpec } from '../policy-spec.js';
import type { Requirement } from './fields.js';
import type { Subject } from './subject.js';

const NO_CLOCK = 'the time is not known';

/** A field that the condition reads is absent if it cannot be known. */
type Context = Partial<Record<ContextField, string>>;

function variablesOf(subject: Subject, context: Context): Variables {
  const { situation, invocation } = subject;
  const read = (field: ContextField): string => {
    const value = context[field];
    if (value !== undefined) return value;
    throw new Error(`the command sets context.${field} to something that cannot be known`);
  };
  const getters = contextFields.map((field) => [field, { get: () => read(field) }] as const);
  return {
    agent: situation.agent,
    kind: situation.action.kind,
    program: invocation?.program ?? '',
    get context() {
      return Object.defineProperties(
        { unsaved: situation.unsaved },
        Object.fromEntries(getters),
      ) as Variables['context'];
    },
    get args() {
      return subject.args;
    },
    get read_only() {
      return situation.isReadOnly(invocation);
    },
    get arguments() {
      return situation.arguments;
    },
    get outbound() {
      return subject.isOutbound;
    },
    get session() {
      const { memory } = situation.inquiry;
      return {
        get categories() {
          return memory.categories;
        },
        get fetched() {
          return memory.fetched;
        },
        get denied() {
          return BigInt(memory.denied);
        },
      };
    },
    get now() {
      if (situation.now === undefined) throw new Error(NO_CLOCK);
      return new Date(situation.now);
    },
  };
}

export class Scope {
  private readonly condition: Condition | undefined;
  private readonly contextFields: readonly ContextField[];

  constructor(private readonly rule: Pick<RuleSpec, 'verdict' | 'when' | 'from' | 'until'>) {
    const condition = (this.condition = rule.when === undefined ? undefined : compileCondition(rule.when));
    this.contextFields = contextFields.filter((field) => condition?.reads.has(`context.${field}`));
  }

  get requirements(): readonly Requirement[] {
    return this.condition?.requirements ?? [];
  }

  get readsClock(): boolean {
    return this.hasSpan || this.condition?.reads.has('now') === true;
  }

  get readsSession(): boolean {
    return this.condition?.reads.has('session') === true;
  }

  /** Where the context may have several values, a rule that stops needs one of them, and a rule that allows needs all. */
  holds(subject: Subject): boolean | Failure {
    const { condition, rule } = this;
    const { now } = this.hasSpan ? subject.situation : { now: 0 };
    if (now !== undefined && (now < (rule.from ?? -Infinity) || now >= (rule.until ?? Infinity))) return false;

    const decisive = rule.verdict !== 'allow';
    const values = condition
      ? this.contextsOf(subject).map((one) => condition.evaluate(variablesOf(subject, one)))
      : [true];
    const value = values.includes(decisive) ? decisive : (values.find((one) => typeof one === 'object') ?? !decisive);
    return value === true && now === undefined ? { failure: NO_CLOCK } : value;
  }

  /** The values of the context that the condition reads. Undefined if it reads none. */
  contextOf(subject: Subject): unknown {
    if (this.contextFields.length === 0) return undefined;
    return this.contextFields.map((field) => [field, subject.contextOf(field)]);
  }

  private get hasSpan(): boolean {
    return this.rule.from !== undefined || this.rule.until !== undefined;
  }

  private contextsOf(subject: Subject): Context[] {
    return this.contextFields.reduce<Context[]>(
      (contexts, field) =>
        contexts.flatMap((one) => subject.contextOf(field)?.map((value) => ({ ...one, [field]: value })) ?? one),
      [{}],
    );
  }
}
