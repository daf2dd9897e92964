/** Large policies for the benchmarks, of which no rule matches an agent's everyday work. */
import { compilePolicy } from '../../libs/policy/standalone.js';

const pick = <T>(items: T[], at: number): T => items[at % items.length];

/** Programs that agents run all day, so that the first word rules nothing out. */
const common = ['git', 'python', 'grep', 'sed', 'cat', 'find', 'ls', 'pip', 'npm', 'kubectl', 'docker'];

const matches = [
  (at: number) => ({ command: `tool${at} deploy *` }),
  (at: number) => ({ command: `${pick(common, at)} task${at} *` }),
  (at: number) => ({ command: [`${pick(common, at)} * --option${at}*`, `*secret${at}*`] }),
  (at: number) => ({ path: `**/area${at}/**`, operation: ['write', 'delete'] }),
  (at: number) => ({ path: [`/srv/data${at}/**`, `*.ext${at}`] }),
  (at: number) => ({ host: [`site${at}.example`, `*.zone${at}.example`] }),
  (at: number) => ({ tool: `server${at}/delete_*` }),
  (at: number) => ({ target: `prod${at}-*` }),
];

const conditions = [
  (at: number) => `agent.labels.team == "team${at}" && !read_only`,
  (at: number) => `context.kube_context.startsWith("prod${at}")`,
  (at: number) => `program == "${pick(common, at)}" && args.exists(a, a == "--flag${at}")`,
  (at: number) => `agent.name in ["bot${at}", "job${at}"] && context.branch.matches("^release/")`,
  (at: number) => `agent.owner != "ann" && context.repository.endsWith("/repo${at}")`,
];

const rule = (at: number, parts: object) => ({ id: `r${at}`, verdict: pick(['deny', 'ask', 'allow'], at), ...parts });

const onCommonProgram = (at: number): object => ({ match: { command: `${pick(common, at)} *` } });

/** A fifth of them have conditions. Their ids and texts are numbered from `first`. */
export const rulesOf = (count: number, first = 0, conditional = onCommonProgram) =>
  Array.from({ length: count }, (_, index) => first + index).map((at, index) =>
    rule(
      at,
      index < count / 5 ? { ...conditional(at), when: pick(conditions, at)(at) } : { match: pick(matches, at)(at) },
    ),
  );

const policyOf = (conditional: (at: number) => object) =>
  compilePolicy(JSON.stringify({ ruleset: 2, rules: rulesOf(1000, 0, conditional) }));

export const manyRules = () => ({
  'each with a match of its own': policyOf((at) => ({ match: pick(matches, at)(at) })),
  'conditions on common programs': policyOf(onCommonProgram),
  'conditions with no match': policyOf(() => ({})),
});

export const requestUnder = (command: string) => ({
  request: {
    action: { kind: 'command', command, cwd: '/testbed' } as const,
    context: { workspace: '/testbed', repository: 'github.com/acme/shop', branch: 'fix-42', kube_context: 'dev' },
  },
  facts: { agent: { name: 'coder', fleet: 'web', owner: 'bob', labels: { team: 'payments', tier: 'staff' } } },
});
