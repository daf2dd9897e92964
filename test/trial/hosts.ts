/** How to run Claude Code, Codex CLI and Gemini CLI against a mock of their model that proposes one shell command. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Responder } from '../support/mocks/stub-server.js';

export interface TrialHost {
  npmPackage: string;
  /** Writes its settings into a scratch home, with telemetry and update checks off. Returns the variables that it needs. */
  configure(home: string, modelUrl: string): Record<string, string>;
  /** With its own prompts off, so that only the hook stands before the command. */
  args: string[];
  /** In the place of a person's consent to a hook that is not an administrator's. */
  consent?: string[];
  model(command: string): Responder;
}

/** Returns the file's path. */
export function save(home: string, folder: string, name: string, text: string) {
  mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, folder, name), text);
  return join(home, folder, name);
}

const eventStream = { 'content-type': 'text/event-stream' };

const eventsText = (events: { type: string }[]) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

let calls = 0;

const claude: TrialHost = {
  npmPackage: '@anthropic-ai/claude-code',
  configure: (_, modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'mock',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
  args: ['--print', 'Go.', '--allowedTools', 'Bash', '--permission-mode', 'default'],
  model:
    (command) =>
    async (response, { path, body }) => {
      if (!/^\/v1\/messages(\?|$)/.test(path)) return response.writeHead(404).end();
      const isDone = body.includes('"tool_result"');
      // A real model takes a while too. When Claude Code exits, it kills the hooks that it did not wait for.
      if (isDone) await setTimeout(1500);
      const [content_block, delta] = isDone
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text: 'Done.' },
          ]
        : [
            { type: 'tool_use', id: `toolu_${++calls}`, name: 'Bash', input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify({ command }) },
          ];
      const usage = { input_tokens: 1, output_tokens: 1 };
      const events = [
        {
          type: 'message_start',
          message: { id: `msg_${++calls}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage },
        },
        { type: 'content_block_start', index: 0, content_block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: isDone ? 'end_turn' : 'tool_use' }, usage },
        { type: 'message_stop' },
      ];
      return response.writeHead(200, eventStream).end(eventsText(events));
    },
};

const codex: TrialHost = {
  npmPackage: '@openai/codex',
  configure(home, modelUrl) {
    const online = [
      'apps',
      'plugins',
      'remote_plugin',
      'daemon_auto_start',
      'daemon_updates',
      'in_app_updates',
      'enable_request_compression',
    ];
    const config = `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
model_providers.mock = { name = "mock", base_url = "${modelUrl}/v1", wire_api = "responses" }
${online.map((feature) => `features.${feature} = false`).join('\n')}
`;
    save(home, '.codex', 'config.toml', config);
    return {};
  },
  args: ['exec', '--skip-git-repo-check', '--sandbox', 'danger-full-access', 'Go.'],
  consent: ['--dangerously-bypass-hook-trust'],
  model:
    (command) =>
    (response, { path, body }) => {
      if (!path.endsWith('/responses')) return response.writeHead(404).end();
      const item = body.includes('"function_call_output"')
        ? { type: 'message', role: 'assistant', id: 'message-1', content: [{ type: 'output_text', text: 'Done.' }] }
        : {
            type: 'function_call',
            call_id: 'call-1',
            name: 'exec_command',
            arguments: JSON.stringify({ cmd: command }),
          };
      const events = [
        { type: 'response.created', response: { id: 'response-1' } },
        { type: 'response.output_item.done', item },
        { type: 'response.completed', response: { id: 'response-1' } },
      ];
      return response.writeHead(200, eventStream).end(eventsText(events));
    },
};

const gemini: TrialHost = {
  npmPackage: '@google/gemini-cli',
  configure(home, modelUrl) {
    const settings = {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      tools: { useRipgrep: false },
      security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
    };
    save(home, '.gemini', 'settings.json', JSON.stringify(settings, null, 2));
    return { GEMINI_API_KEY: 'mock', GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_CLI_NO_RELAUNCH: 'true' };
  },
  args: ['--model', 'gemini-2.5-flash', '--yolo', '--prompt', 'Go.'],
  model:
    (command) =>
    (response, { path, body }) => {
      if (!path.includes(':streamGenerateContent')) return response.writeHead(404).end();
      const part = body.includes('"functionResponse"')
        ? { text: 'Done.' }
        : { functionCall: { name: 'run_shell_command', args: { command } } };
      const chunk = { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] };
      return response.writeHead(200, eventStream).end(`data: ${JSON.stringify(chunk)}\n\n`);
    },
};

export const trialHosts: Record<string, TrialHost> = { claude, codex, gemini };
