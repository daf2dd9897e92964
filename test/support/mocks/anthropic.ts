/** Anthropic's Messages API, as far as Claude Code needs it. */
import type { Responder } from './stub-server.js';

let ids = 0;

/** `next` gives the tool to call in answer to a request's messages, or nothing to end the turn. */
export const anthropicModel =
  (next: (messages: any[]) => [name: string, input: object] | undefined): Responder =>
  (response, { path, body }) => {
    if (!/^\/v1\/messages(\?|$)/.test(path)) return response.writeHead(404).end();
    const call = next(JSON.parse(body).messages);
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${++ids}`, name: call[0], input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${++ids}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage };
    const events = [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  };
