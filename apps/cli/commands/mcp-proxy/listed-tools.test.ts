import { expect, it } from 'vitest';
import { ListedTools } from './listed-tools.js';

it('follows the pages of a listing, and lists again only after a change', async () => {
  const pages = {
    first: { tools: [{ name: 'a' }], nextCursor: 'second' },
    second: { tools: [{ name: 'b', annotations: { readOnlyHint: true, destructiveHint: 'no', title: 'B' } }] },
  };
  let sent = 0;
  const send = async ({ id, params }) => {
    sent++;
    tools.fromServer({ jsonrpc: '2.0', id, result: pages[params.cursor ?? 'first'] });
  };
  const tools = new ListedTools({ send } as never);
  const annotationsOf = (name) => tools.annotationsOf(name, { jsonrpc: '2.0', id: 1, method: 'tools/call' });

  expect(await annotationsOf('b')).toEqual({ readOnlyHint: true });
  expect([await annotationsOf('a'), await annotationsOf('unlisted'), sent]).toEqual([undefined, undefined, 2]);
  pages.second.tools[0].annotations.readOnlyHint = false;
  tools.fromServer({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
  expect([await annotationsOf('b'), sent]).toEqual([{ readOnlyHint: false }, 4]);
});
