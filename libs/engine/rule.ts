/** A rule names one kind of danger; a hit is one place where it applies. */
import type { Activity, ApprovalTerms, RequestContext } from '#contract';
import type { Invocation, Word } from './command/invocation.js';
import type { Resource } from './guards/resources.js';

export const categories = [
  'hardline',
  'delete',
  'permissions',
  'disk',
  'database',
  'remote-code',
  'network',
  'privilege',
  'credentials',
  'system-config',
  'process',
  'service',
  'git',
  'infrastructure',
  'instructions',
  'opaque',
  'publish',
  'access',
  'data',
  'guess',
  'blocklist',
  'ssrf',
  'content',
  'container',
  'identity',
  'policy',
] as const;
export type Category = (typeof categories)[number];

export interface Rule {
  /** `category.name`. Policies and grants store it, so it never changes. */
  readonly id: string;
  readonly category: Category;
  readonly verdict: 'ask' | 'deny';
  /** A destructive rule is never suggested for an allowlist. */
  readonly destructive: boolean;
  /** Its effect leaves an isolated backend, so it holds there too. */
  readonly outward?: boolean;
  /** No bypass, allowlist, grant or model covers it. */
  readonly alwaysAsks?: boolean;
  /** Only a person or their grant settles it: no bypass, allow rule or model does. */
  readonly needsPerson?: boolean;
  /** The first ruleset that enforces it, if that is not 1. */
  readonly ruleset?: 2;
  /** For one of a policy's rules, whose id outlives an edit: what it matches, and when. */
  readonly definition?: string;
  /** For one of a policy's rules: what it demands of those who answer. */
  readonly approval?: ApprovalTerms;
  /** One line for the catalogue. */
  readonly summary: string;
}

type Traits = Partial<Pick<Rule, 'destructive' | 'outward' | 'alwaysAsks' | 'ruleset'>>;

/** Rules are destructive unless they say otherwise, so that none is suggested for an allowlist by oversight. */
export const rule = (category: Category, name: string, summary: string, traits: Traits = {}): Rule => ({
  id: `${category}.${name}`,
  category,
  verdict: category === 'hardline' ? 'deny' : 'ask',
  destructive: true,
  summary,
  ...traits,
});

/** A finding before the policy has been applied to it. Its texts are raw, and are masked before they are shown. */
export interface Hit {
  readonly rule: Rule;
  readonly reason: string;
  readonly text: string;
  /** `builtin` unless a tenant's rule matched. */
  readonly source?: string;
  readonly pattern?: string;
  /** The script that it is in. */
  readonly file?: string;
  readonly line?: number;
  /** What it would lose, where that can be told exactly. */
  readonly losses?: readonly Activity[];
  /** All of that is the agent's own work. */
  readonly ownWork?: boolean;
  /** The scripts that the command runs, to which a grant is then bound. */
  readonly scripts?: readonly unknown[];
  /** The cluster and the cloud profile that it would act on by default, to which a grant is then bound. */
  readonly environment?: Pick<RequestContext, 'kube_context' | 'cloud_profile'>;
  /** This hit leaves an isolated backend although its rule need not. */
  readonly outward?: boolean;
  readonly invocation?: Invocation;
  /** The words that an allowlist glob must spell out to clear it. */
  readonly cause?: readonly Word[];
  /** The file or URL that it is about. */
  readonly resource?: Resource;
  /** Only this ruleset enforces the hit, although its rule may be older. */
  readonly ruleset?: 2;
  /** It changes no verdict, and only shows in `would`. */
  readonly monitored?: boolean;
  /** The organisation lets fleets make exceptions to it. */
  readonly delegated?: boolean;
  /** The parts of the context that made a rule apply, to which a grant is then bound. */
  readonly context?: unknown;
  /** The exception behind it, if the engine itself went wrong. */
  readonly fault?: unknown;
}
