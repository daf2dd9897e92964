/** A policy's own `tests:`, run through the engine that gives live verdicts. */
import type { Action, EvaluationRequest, Labels, RequestContext } from '#contract';
import { claimedKey, decide, supposedNotes, type Policy } from '#engine';
import type { WrittenTest } from '../document/schema.js';
import { problemAt, quote, type Problem } from '../problem.js';

/** Each kind of test, by the key that says what is tried, with the other keys that go with it. */
const companions = {
  command: ['shell', 'cwd'],
  url: [],
  path: ['operation', 'content', 'cwd'],
  tool: ['arguments'],
  mount: [],
  user_id: ['platform'],
} as const satisfies { [K in keyof WrittenTest]?: (keyof WrittenTest)[] };

const subjects = Object.keys(companions) as (keyof typeof companions)[];

function actionOf(test: WrittenTest): Action | undefined {
  const { command, url, path, tool, mount, user_id: user, platform } = test;
  const cwd = test.cwd?.value;
  if (command) return { kind: 'command', command: command.value, shell: test.shell?.value, cwd };
  if (url) return { kind: 'url', url: url.value };
  if (path) {
    const operation = test.operation?.value ?? 'read';
    return { kind: 'file', operation, path: path.value, content: test.content?.value, cwd };
  }
  if (tool) return toolAction(tool.value, test.arguments?.value);
  if (mount) return { kind: 'container', image: 'test', mounts: [mount.value] };
  return user && platform ? { kind: 'message', platform: platform.value, user_id: user.value } : undefined;
}

export function toolAction(tool: string, given?: unknown): Action {
  const [server = '', ...name] = tool.split('/');
  return { kind: 'tool', server, name: name.join('/'), ...(given !== undefined && { arguments: given }) };
}

function contextOf({ at: _, unsaved, ...fields }: NonNullable<WrittenTest['context']>): RequestContext {
  const texts = Object.entries(fields).map(([field, { value }]) => [field, value] as const);
  return { ...Object.fromEntries(texts), unsaved: unsaved?.map(({ value }) => value) };
}

const memoryOf = ({ categories, fetched, denied }: NonNullable<WrittenTest['session']>) =>
  supposedNotes({
    categories: categories?.map(({ value }) => value),
    fetched: fetched?.value,
    denied: denied?.value,
  });

export function requestOf(test: WrittenTest): { request: EvaluationRequest; tried: string } | { problem: Problem } {
  const refuse = (what: string) => ({ problem: problemAt(test.at, `${test.at.path} ${what}`) });
  const [subject, second] = subjects.filter((key) => test[key]);
  if (!subject) return refuse(`tries nothing; give it one of ${subjects.join(', ')}`);
  if (second) return refuse(`has both ${subject} and ${second}; make two tests of it`);

  const allowed: readonly string[] = companions[subject];
  const stray = subjects.flatMap((key) => companions[key]).find((key) => test[key] && !allowed.includes(key));
  if (stray) return refuse(`has ${stray}, which means nothing beside ${subject}; remove it`);

  const action = actionOf(test);
  if (!action) return refuse('has user_id and no platform; add one');
  const request = {
    action,
    env_type: test.env_type?.value,
    unattended: test.unattended?.value,
    yolo: test.yolo?.value,
    agent: test.agent?.value,
    owner: test.owner?.value,
    labels: test.labels && Object.fromEntries(test.labels.map(({ value: { key, item } }) => [key, item.value])),
    context: test.context && contextOf(test.context),
    at: test.time?.value,
    memory: test.session && memoryOf(test.session),
  };
  return { request, tried: test[subject]?.value ?? '' };
}

/** The fleet for which a test runs, and the time that it takes unless it names one. */
export interface TestSetting {
  readonly fleet: string;
  readonly labels?: Labels;
  readonly now?: number;
}

/** What went wrong, if the test fails. */
export function runTest(policy: Policy, test: WrittenTest, { fleet, labels, now }: TestSetting): string | undefined {
  const read = requestOf(test);
  if ('problem' in read) return read.problem.message;
  const request = { ...read.request, fleet, labels: { ...read.request.labels, ...labels } };
  const outcome = decide(policy, request, { key: claimedKey(request), now });
  const { verdict, rule } = (test.would && outcome.would) ?? outcome;
  const [expect, would] = [test.expect?.value, test.would?.value];
  const isAsExpected = outcome.verdict === (expect ?? outcome.verdict) && verdict === (would ?? verdict);
  if (isAsExpected && (!test.rule || test.rule.value === rule?.id)) return undefined;

  const wanted = [expect, would && `${would} if enforced`].filter(Boolean).join(', and ');
  const expected = `${wanted}${test.rule ? ` by ${test.rule.value}` : ''}`;
  const by = (named: typeof rule) => (named ? ` by ${named.id} (${named.source})` : '');
  const monitored = outcome.would
    ? `, and would get ${outcome.would.verdict}${by(outcome.would.rule)} if that were enforced,`
    : '';
  return `the test ${quote(test.name?.value ?? read.tried)} expects ${expected} and gets ${outcome.verdict}${by(outcome.rule)}${monitored}`;
}
