/** Hermes Agent's `pre_tool_call` shell hook. */
import { argumentsOf, required } from '../payload.js';
import { actionsOf, fetchUrls, patch, python, read, search, shell, write, type Tool } from '../tools.js';
import { cwdOf, type Host } from './host.js';

const tools: Record<string, Tool> = {
  terminal: shell('bash'),
  execute_code: python,
  read_file: read,
  search_files: search,
  write_file: write,
  // A path beside a patch is judged too, whichever of them the mode would use.
  patch: (input, cwd) =>
    input.patch ? [...patch(input, cwd), ...(input.path ? write(input, cwd) : [])] : write(input, cwd),
  web_extract: fetchUrls,
  browser_navigate: fetchUrls,
};

export const hermes: Host = {
  title: 'Hermes Agent',
  defaultTimeout: 60,
  actions: (payload) =>
    actionsOf('hermes', tools, required(payload, 'tool_name')[0], argumentsOf(payload.tool_input), cwdOf(payload)),
};
