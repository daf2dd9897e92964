/** Agents that go on deciding while the server is paused and then killed: each answer is in the log, once. */
import { expect, it, onTestFinished } from 'vitest';
import { createClient } from '#client/node';
import { Installation } from '../support/installation.js';
import { eventually, scratchFolder } from '../support/programs.js';

it('loses and doubles no decision through a pause and a crash', async () => {
  const installation = Installation.embedded();
  onTestFinished(() => installation.destroy());
  const server = await installation.serve();
  const { agent, auditor, publish } = await server.tenant();
  await publish('offline: { max_age: 1h }');
  const client = createClient({ url: server.url, key: agent.key, offline: { folder: scratchFolder('offline') } });
  await client.offline.sync();

  const answers = [];
  const burst = async () => {
    const commands = Array.from({ length: 40 }, (_, at) => `ls ${answers.length + at}`);
    answers.push(
      ...(await Promise.all(commands.map((command) => client.decide({ action: { kind: 'command', command } })))),
    );
  };
  await burst();
  server.program.child.kill('SIGSTOP');
  await burst().finally(() => server.program.child.kill('SIGCONT'));
  await server.restart('SIGKILL', burst);
  await eventually(async () => (await client.offline.status()).waiting.decisions === 0);

  const logged = await auditor.events('decision.made');
  expect(new Set(logged.map(({ id }) => id))).toEqual(new Set(answers.map(({ id }) => id)));
  expect(logged.filter(({ data }) => data.offline)).toHaveLength(80);
});
