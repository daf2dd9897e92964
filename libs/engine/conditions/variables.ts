/** What a condition can read. */
import { envTypes, type Action } from '#contract';

export const contextFields = ['workspace', 'repository', 'branch', 'kube_context', 'cloud_profile'] as const;
export type ContextField = (typeof contextFields)[number];

export interface AgentVariables {
  readonly name: string;
  readonly fleet: string;
  readonly owner: string;
  readonly labels: ReadonlyMap<string, string>;
  readonly env_type: string;
  readonly unattended: boolean;
}

/** Reading one throws if it cannot be known, which fails the condition. */
export interface Variables {
  readonly agent: AgentVariables;
  readonly context: Readonly<Record<ContextField, string>> & { readonly unsaved: readonly string[] };
  readonly kind: Action['kind'];
  readonly program: string;
  readonly args: readonly string[];
  readonly read_only: boolean;
  readonly arguments: ReadonlyMap<string, unknown>;
  readonly outbound: boolean;
  readonly session: { readonly categories: readonly string[]; readonly fetched: boolean; readonly denied: bigint };
  readonly now: Date;
}

/** The CEL type of each variable, or of each of its fields. */
export const variableTypes = {
  agent: {
    name: 'string',
    fleet: 'string',
    owner: 'string',
    labels: 'map<string, string>',
    env_type: 'string',
    unattended: 'bool',
  },
  context: { ...Object.fromEntries(contextFields.map((field) => [field, 'string'])), unsaved: 'list<string>' },
  kind: 'string',
  program: 'string',
  args: 'list<string>',
  read_only: 'bool',
  arguments: 'map<string, dyn>',
  outbound: 'bool',
  session: { categories: 'list<string>', fetched: 'bool', denied: 'int' },
  now: 'google.protobuf.Timestamp',
} satisfies Record<keyof Variables, string | Record<string, string>>;

/** Every name that a condition can spell, such as `agent.fleet`. */
export const variableNames: readonly string[] = Object.entries(variableTypes).flatMap(([name, type]) =>
  typeof type === 'string' ? name : Object.keys(type).map((field) => `${name}.${field}`),
);

/** The variables that hold one of a few words. */
export const variableValues: ReadonlyMap<string, readonly string[]> = new Map<string, readonly string[]>([
  ['kind', ['command', 'url', 'file', 'tool', 'container', 'message'] satisfies Action['kind'][]],
  ['agent.env_type', envTypes],
]);
