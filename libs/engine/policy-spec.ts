/** A policy as plain data: every layer merged, every rule carrying its origin. `preparePolicy` makes it runnable. */
import type { ApprovalTerms } from '#contract';

/** `builtin`, `org` or `fleet:NAME`. */
export type Source = string;

export interface Sourced<T> {
  readonly value: T;
  readonly source: Source;
}

export interface ApprovalsSpec {
  readonly mode: Sourced<'manual' | 'smart' | 'off'>;
  readonly default: Sourced<'allow' | 'ask'>;
  readonly unattendedMode: Sourced<'deny' | 'approve'>;
  readonly allowYolo: Sourced<boolean>;
  readonly containerGuards: 'outward' | 'off';
  readonly deny: readonly Sourced<string>[];
  readonly ask: readonly Sourced<string>[];
  readonly allowlist: readonly Sourced<string>[];
}

/** One list of blocked sites. Fleets share their organisation's by identity, so each is indexed once. */
export interface BlocklistSpec {
  /** The layer, for rules written in the document; the file's name, for a shared file. */
  readonly source: string;
  /** Normalised, as `readBlocklistRule` gives them. */
  readonly rules: readonly string[];
  /** For a shared file, the line of each rule. */
  readonly lines?: readonly number[];
}

export interface ScanRuleSpec {
  readonly id: string;
  /** An RE2 expression, tried on each line of the content. */
  readonly pattern: string;
  readonly message: string;
  readonly verdict: 'ask' | 'deny';
  /** Globs of the files that it applies to; every file when empty. */
  readonly paths: readonly string[];
  readonly source: string;
}

export interface GlobLists {
  readonly deny: readonly Sourced<string>[];
  readonly ask: readonly Sourced<string>[];
}

export interface SandboxSpec {
  readonly backend: string;
  readonly docker: {
    readonly image?: string;
    readonly network: string;
    readonly memory: string;
    readonly cpus: number;
    readonly pidsLimit: number;
    readonly tmpfsSize: string;
  };
  readonly singularity: { readonly image?: string; readonly writable: boolean };
}

export interface GuardsSpec {
  readonly ssrf: { readonly enabled: boolean; readonly exempt: readonly Sourced<string>[] };
  readonly blocklists: readonly BlocklistSpec[];
  readonly paths: GlobLists;
  /** Globs over `SERVER/TOOL`. */
  readonly tools: GlobLists;
  readonly redaction: {
    readonly enabled: boolean;
    readonly patterns: readonly { readonly pattern: string; readonly replacement: string }[];
  };
  readonly scanning: { readonly enabled: boolean; readonly rules: readonly ScanRuleSpec[] };
  /** Absent when the policy does not limit mounts. */
  readonly allowedMounts?: Sourced<readonly string[]>;
  readonly sandbox: SandboxSpec;
  /** User ids by lower-case platform name. */
  readonly allowedUsers: Readonly<Record<string, readonly Sourced<string>[]>>;
}

export const matchKeys = ['command', 'finding', 'category', 'path', 'operation', 'host', 'tool', 'target'] as const;
export type MatchKey = (typeof matchKeys)[number];

/** Any value of a key may match, and every key must. */
export type MatchSpec = { readonly [Key in MatchKey]?: readonly string[] };

export interface RuleSpec {
  /** As its author wrote it. A decision names it `rule.ID`. */
  readonly id: string;
  readonly source: Source;
  readonly verdict: 'allow' | 'ask' | 'deny';
  readonly match: MatchSpec;
  /** A CEL expression. */
  readonly when?: string;
  readonly message?: string;
  readonly monitored?: boolean;
  readonly approval?: ApprovalTerms;
  /** Milliseconds since 1970. It holds from the first on, and no longer at the second. */
  readonly from?: number;
  readonly until?: number;
  /** A fleet's allow rule, where the organisation lets fleets have them. Otherwise it clears only its own layer's findings. */
  readonly delegated?: boolean;
}

export const defaultKinds = ['command', 'file_read', 'file_write', 'url', 'tool'] as const;
export type DefaultKind = (typeof defaultKinds)[number];

/** Each layer's default is a finding of its own, since a fleet may make exceptions to its own alone. */
export interface DefaultSpec {
  readonly kind: DefaultKind;
  readonly verdict: 'ask' | 'deny';
  readonly source: Source;
  /** The organisation lets fleets loosen it. */
  readonly delegated?: boolean;
}

export interface PolicySpec {
  readonly approvals: ApprovalsSpec;
  readonly guards: GuardsSpec;
  readonly rules?: readonly RuleSpec[];
  /** Where it is given, it replaces `approvals.default`. */
  readonly defaults?: readonly DefaultSpec[];
  readonly enforcement?: Sourced<'enforce' | 'monitor'>;
  /** Which built-in rules are enforced. By default 1, under which the findings of 2 are monitored. */
  readonly ruleset?: number;
  /** An agent's own work needs no approval. Ruleset 2 says so, unless only a fleet has moved to it. */
  readonly clearsOwnWork?: boolean;
}

const builtin = <const T>(value: T): Sourced<T> => ({ value, source: 'builtin' });

export const defaultPolicySpec: PolicySpec = {
  approvals: {
    mode: builtin('manual'),
    default: builtin('allow'),
    unattendedMode: builtin('deny'),
    allowYolo: builtin(false),
    containerGuards: 'outward',
    deny: [],
    ask: [],
    allowlist: [],
  },
  guards: {
    ssrf: { enabled: true, exempt: [] },
    blocklists: [],
    paths: { deny: [], ask: [] },
    tools: { deny: [], ask: [] },
    redaction: { enabled: true, patterns: [] },
    scanning: { enabled: true, rules: [] },
    sandbox: {
      backend: 'local',
      docker: { network: 'bridge', memory: '2g', cpus: 2, pidsLimit: 256, tmpfsSize: '512m' },
      singularity: { writable: false },
    },
    allowedUsers: {},
  },
};
