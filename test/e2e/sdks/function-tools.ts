/** What every adapter must do with a user's function tools, through its SDK's own loop. The tools only note their calls. */
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { freePort } from '../../support/ports.js';
import { eventually } from '../../support/programs.js';
import type { Tenant } from '../../support/tenant.js';
import { answerNext, withdrawn } from '../agents/approver.js';
import { expectLog, requests } from './tenant.js';

export type Call = [name: string, input: object];

/** Runs an agent whose scripted model makes one call a turn. Returns what the model was told of each. */
export type Loop = (script: {
  calls: Call[];
  tools: Record<string, (input: any) => unknown>;
  /** Without these, the adapter is left out. */
  options?: object;
  signal?: AbortSignal;
}) => Promise<string[]>;

/** The schema of every tool here. It declares these arguments, and lets any other through. */
export const schema = {
  type: 'object',
  properties: Object.fromEntries(
    ['command', 'commands', 'args', 'line', 'path', 'content', 'url'].map((name) => [name, {}]),
  ),
  required: [],
  additionalProperties: true,
};

export const bash = (command: string): Call => ['bash', { command }];

/** Drives a loop with a tool for each call, and keeps the input of those that ran in this test. */
export function useDriver(loop: Loop) {
  const ran: object[] = [];
  beforeEach(() => void ran.splice(0));
  const note = (input: object) => ran.push(input) && 'ok';
  const drive = (calls: Call[], options = {}, signal?: AbortSignal) =>
    loop({ calls, tools: Object.fromEntries(calls.map(([name]) => [name, note])), options, signal });
  return { drive, ran };
}

export const describeFunctionTools = (sdk: string, loop: Loop, currentTenant: () => Tenant) =>
  describe('function tools', () => {
    const { drive, ran } = useDriver(loop);
    let tenant: Tenant;
    beforeEach(() => void (tenant = currentTenant()));

    it('runs what is allowed, tells the model why the rest is not, and goes on', async () => {
      const heard = await drive([
        bash('touch denied'),
        bash('touch allowed'),
        ['write_file', { path: 'locked/a.txt', content: 'a' }],
        ['fetch', { url: 'http://10.0.0.1/' }],
        ['delete_customer', { id: 7 }],
        bash('touch monitored'),
      ]);
      expect(ran).toEqual([{ command: 'touch allowed' }, { command: 'touch monitored' }]);
      expect(heard[0]).toMatch(/Gatehouse blocked this action\..*touch denied.*decision [\w-]{36}/);
      expect(heard[5]).toBe(heard[1]);
      await expectLog(tenant, [
        'touch denied: deny skipped',
        'touch allowed: allow ran',
        'write locked/a.txt: deny skipped',
        'http://10.0.0.1/: deny skipped',
        `${sdk}/delete_customer {"id":7}: deny skipped`,
        'touch monitored: allow ran',
      ]);
    });

    it("passes each call's id, and one session for each run", async () => {
      await drive([bash('ls'), bash('pwd')]);
      await drive([bash('ls')]);
      await drive([['bash', { command: 'ls', description: 'Look around' }]], { session: 'chat-7', agent: 'helper' });
      const [first, second, other, named] = await requests(tenant);
      expect([first.call_id, second.call_id]).toEqual(['call-0', 'call-1']);
      expect(second.session).toBe(first.session);
      expect(other.session).not.toBe(first.session);
      expect(named).toMatchObject({ session: 'chat-7', agent: 'helper', justification: 'Look around' });
    });

    it('waits for a person, and passes on their answer with the advice', async () => {
      const heard = drive([bash('touch asked'), bash('git push --force origin main')]);
      await answerNext(tenant, 'once');
      await answerNext(tenant, 'deny', { comment: 'Not today' });
      expect((await heard)[1]).toMatch(/said no: Not today\. Advice: \w/);
      expect(ran).toEqual([{ command: 'touch asked' }]);
      await expectLog(tenant, ['touch asked: ask ran', 'git push --force origin main: ask skipped']);
    });

    it('withdraws the approval when the run is aborted', async () => {
      const abort = new AbortController();
      const ended = drive([bash('touch asked')], { onAsk: () => abort.abort() }, abort.signal);
      await expect(ended).rejects.toThrow(/abort/i);
      await expectLog(tenant, ['touch asked: ask skipped']);
      await eventually(async () => (await withdrawn(tenant)).length === 1);
      expect(ran).toEqual([]);
    });

    it('reports a tool that throws as failed, and the model hears what it would without the adapter', async () => {
      const script = {
        calls: [bash('ls')],
        tools: { bash: () => Promise.reject(new RangeError('The disk is full.')) },
      };
      expect(await loop({ ...script, options: {} })).toEqual(await loop(script));
      await expectLog(tenant, ['ls: allow failed']);
    });

    it('runs nothing without a server', async () => {
      vi.stubEnv('GATEHOUSE_URL', `http://127.0.0.1:${await freePort()}`);
      expect((await drive([bash('ls')]))[0]).toContain('could not check this action, so it is blocked. Cannot reach');
      expect(ran).toEqual([]);
    });

    it('takes an argument into account, but not one that the tool does not declare and may ignore', async () => {
      await drive([
        ['bash', { command: 'touch', args: ['allowed'] }],
        ['bash', { command: 'touch denied', shell: 'echo' }],
      ]);
      await expectLog(tenant, ['touch allowed: allow ran', 'touch denied: deny skipped']);
    });

    it('refuses a shell whose command it cannot find, until the tool is mapped', async () => {
      const calls: Call[] = [['shell', { line: 'touch denied' }]];
      expect((await drive(calls))[0]).toContain('looks like a shell');
      await drive(calls, { tools: { shell: ({ line }) => ({ kind: 'command', command: line }) } });
      expect(ran).toEqual([]);
      await expectLog(tenant, ['touch denied: deny skipped']);
    });
  });
