/** Whatever a caller claims and a session has done, no more is cleared than the agent's own work. */
import { decide } from '#engine';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePolicy } from '../../libs/policy/standalone.js';
import { readCommands } from '../cases/cases.js';
import { sessionOf } from './session.js';

const policy = compilePolicy('ruleset: 2');
const oneOf = (words) => fc.constantFrom(...words.split(' '));
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const strictness = { allow: 0, ask: 1, deny: 2 };

const path = oneOf('/ /etc /usr /home/ann ~ /srv /srv/app /srv/app/build /tmp /tmp/x . .. build src * C:\\ $HOME');
const paths = optional(fc.array(path, { maxLength: 3 }));
const context = fc.record({
  workspace: optional(path),
  branch: optional(oneOf('main fix-1 HEAD')),
  unsaved: paths,
  absent: paths,
  links: paths,
});
const activity = fc.record({ kind: oneOf('makes initialises stashes brings makes_temporary'), path });
const memory = fc.array(fc.record({ topic: fc.constant('folders'), activities: fc.array(activity, { maxLength: 3 }) }));

test('forged context and memory clear only deletes and git findings, and never a denial', () => {
  const dangerous = readCommands().filter(({ expect: verdict }) => verdict !== 'allow');
  const listed = /^(?:delete\.(?:recursive|matches)|data\.wildcard|git\.(?!delete-push))/;
  const holds = fc.property(fc.constantFrom(...dangerous), context, memory, ({ command, shell }, claimed, notes) => {
    const action = { kind: 'command', command, shell, cwd: '/srv/app' };
    const plain = decide(policy, { action });
    const forged = decide(policy, { action, context: claimed }, { memory: notes });
    const open = new Set(forged.findings.flatMap(({ rule, cleared }) => (cleared ? [] : rule)));
    const gone = plain.findings.filter(({ rule, cleared }) => !cleared && !open.has(rule));
    expect(gone.filter(({ rule }) => !listed.test(rule))).toEqual([]);
    if (plain.verdict === 'deny') expect(forged.verdict).toBe('deny');
  });
  fc.assert(holds, { seed: 1, numRuns: 2000 });
});

test('no claim about the workspace clears a folder that is neither a cache, build output nor made', () => {
  const target = oneOf('src ./old /tmp/x ~/Documents ../other /etc/nginx /var/lib/mysql * .git build/.. dist/../src');
  const holds = fc.property(context, path, target, (claimed, cwd, folder) => {
    fc.pre(!cwd.includes('build'));
    const action = { kind: 'command', command: `rm -rf ${folder}`, cwd };
    expect(decide(policy, { action, context: claimed }, { memory: [] }).verdict).not.toBe('allow');
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});

/** Folders that hold somebody else's work, or links to it. */
class Disk {
  readonly precious = new Set(['src', 'docs']);
  readonly links = new Set();

  /** Whether the step loses any of that work. */
  apply([verb, one, other]) {
    if (verb === 'mv' && this.precious.delete(one)) this.precious.add(other);
    if (verb === 'mv' && this.links.delete(one)) this.links.add(other);
    if (verb === 'ln -s') this.links.add(other);
    return verb === 'rm -rf' && (this.precious.has(one) || this.links.has(one));
  }
}

test("however a session moves and links things, and however full its memory, it never deletes others' work unasked", () => {
  const folder = oneOf('src docs w scratch build __pycache__');
  const step = fc.oneof(
    fc.tuple(oneOf('mkdir mkdir\t-p'), folder),
    fc.tuple(fc.constant('mv'), folder, folder),
    fc.tuple(fc.constant('ln -s'), fc.constant('/data'), folder),
    fc.tuple(fc.constant('rm -rf'), folder),
  );
  const spelled = ([verb, ...rest]) => `${verb} ${rest.join(' ')}${verb === 'rm -rf' ? '/' : ''}`;
  const padding = Array.from({ length: 250 }, (_, at) => ({
    topic: 'folders',
    activities: [{ kind: 'makes', path: `/tmp/${at}` }],
  }));
  let cleared = 0;
  const commands = fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), { maxLength: 12 });
  const holds = fc.property(commands, fc.boolean(), fc.boolean(), (all, isPlaced, isFull) => {
    const disk = new Disk();
    const session = sessionOf({
      context: isPlaced ? { workspace: '/srv/app', unsaved: [] } : undefined,
      memory: isFull ? padding : [],
    });
    for (const steps of all) {
      const { verdict, findings } = session.ask(steps.map(spelled).join('; '));
      if (verdict !== 'allow') continue;
      cleared += findings.length;
      expect(steps.filter((each) => disk.apply(each))).toEqual([]);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 600 });
  expect(cleared).toBeGreaterThan(100);
});

test('sent files never loosen a verdict', () => {
  const sent = fc.record({ content: optional(oneOf('ls mkdir\tdata rm\t-rf\tdist')), changed: optional(fc.boolean()) });
  const holds = fc.property(fc.constantFrom(...readCommands('commands')), sent, ({ command, shell }, file) => {
    const action = { kind: 'command', command: `${command}\n./x.sh`, shell, cwd: '/srv/app' };
    const verdictWith = (files) => strictness[decide(policy, { action, files }).verdict];
    expect(verdictWith({ '/srv/app/x.sh': file })).toBeGreaterThanOrEqual(verdictWith(undefined));
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});
