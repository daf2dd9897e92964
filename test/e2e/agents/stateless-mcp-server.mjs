/** An MCP server of revision 2026-07-28, which has no handshake. Its argument is the name that it gives itself. */
import { createInterface } from 'node:readline';

const [name] = process.argv.slice(2);
const _meta = name && { 'io.modelcontextprotocol/serverInfo': { name, version: '1.0.0' } };

for await (const line of createInterface({ input: process.stdin })) {
  const { id } = JSON.parse(line);
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { resultType: 'complete', content: [], _meta } }));
}
