/** A policy's own `tests:`, run through the engine that gives live verdicts. */
import type { Action, DecisionRequest } from '#contract';
import { claimedKey, decide, type Policy } from '#engine';
import type { WrittenTest } from '../document/schema.js';
import { problemAt, quote, type Problem } from '../problem.js';

/** Each kind of test, by the key that says what is tried, with the other keys that go with it. */
const companions = {
  command: ['shell', 'cwd'],
  url: [],
  path: ['operation', 'content', 'cwd'],
  tool: [],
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
  if (tool) return toolAction(tool.value);
  if (mount) return { kind: 'container', image: 'test', mounts: [mount.value] };
  return user && platform ? { kind: 'message', platform: platform.value, user_id: user.value } : undefined;
}

export function toolAction(tool: string): Action {
  const [server = '', ...name] = tool.split('/');
  return { kind: 'tool', server, name: name.join('/') };
}

export function requestOf(test: WrittenTest): { request: DecisionRequest; tried: string } | { problem: Problem } {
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
  };
  return { request, tried: test[subject]?.value ?? '' };
}

/** What went wrong, if the test fails. */
export function runTest(policy: Policy, test: WrittenTest): string | undefined {
  const read = requestOf(test);
  if ('problem' in read) return read.problem.message;
  const { verdict, rule } = decide(policy, read.request, { key: claimedKey(read.request) });
  if (verdict === test.expect?.value && (!test.rule || test.rule.value === rule?.id)) return undefined;

  const expected = `${test.expect?.value}${test.rule ? ` by ${test.rule.value}` : ''}`;
  const got = `${verdict}${rule ? ` by ${rule.id} (${rule.source})` : ''}`;
  return `the test ${quote(test.name?.value ?? read.tried)} expects ${expected} and gets ${got}`;
}
