/** Sends bodies that are costly to parse, each to a new server, and shows its memory and another tenant's waits. */
import { send, waitsDuring, withServers } from './bystander.js';

const list = (count: number, item: (index: number) => string) =>
  `[${Array.from({ length: count }, (_, index) => item(index)).join(',')}]`;
const record = (id: number) => `{"id":${id},"name":"u${id}","ok":true}`;
/** Objects that all differ in shape are the dearest to build. */
const ownKey = (index: number) => `{"${index.toString(36)}":0,"b":0}`;
const redaction = (value: string) => ['/v1/redactions', `{"value":${value}}`];
const call = (given: string) => [
  '/v1/decisions',
  `{"action":{"kind":"tool","server":"db","name":"insert","arguments":{"rows":${given}}}}`,
];

const shapes: Record<string, [body: () => string[], times?: number]> = {
  records: [() => redaction(list(190_000, record))],
  objects: [() => redaction(list(2_700_000, () => '{}'))],
  brackets: [() => redaction('['.repeat(4e6) + ']'.repeat(4e6))],
  most: [() => redaction(list(480_000, ownKey))],
  'call-records': [() => call(list(50_000, record))],
  'call-objects': [() => call(list(690_000, () => '{}'))],
  'call-keys': [() => call(list(120_000, ownKey))],
  mounts: [() => ['/v1/decisions', `{"action":{"kind":"container","image":"a","mounts":${list(490_000, () => '0')}}}`]],
  flood: [() => call(list(50_000, record)), 12],
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(shapes);
await withServers(async (serve) => {
  for (const name of wanted) {
    const [make, times = 1] = shapes[name];
    const [path, text] = make();
    const body = Buffer.from(text);
    const server = await serve();
    const [{ agent }, bystander] = [await server.tenant('heavy'), await server.tenant('bystander')];
    const busy = await waitsDuring(bystander.agent, () =>
      Promise.all(Array.from({ length: times }, () => send(agent, 'POST', path, body))),
    );
    const statuses = [...new Set(busy.result)].join(', ');
    console.log(`${name}: ${statuses} in ${busy.text}; peak ${server.program.megabytes()} MB`);
    await server.program.stop();
  }
});
