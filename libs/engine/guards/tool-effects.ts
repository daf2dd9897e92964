/** What a tool call's arguments say that it does, where its name does not. Only ruleset 2 enforces these hits. */
import type { ToolAction } from '#contract';
import { analyse } from '../command/analyse.js';
import { literal } from '../command/invocation.js';
import { deletingMutation, effectOfMutation, effectOfRequest } from '../command/programs/web-requests.js';
import { commandRules, type RuleId } from '../command/rules.js';
import type { Hit } from '../rule.js';
import { shellQuote } from '../shell-quote.js';
import { isRecord } from './secrets/json.js';
import { holding, wordsOf } from './tool-names.js';

/** A call's top-level arguments, by their names in snake case. */
export class ToolArguments {
  private readonly values: ReadonlyMap<string, unknown>;

  constructor(given: unknown) {
    const entries = Object.entries(isRecord(given) ? given : {});
    this.values = new Map(entries.map(([key, value]) => [wordsOf(key.slice(-64)), value]));
  }

  /** The first of these that is a text, a number or a Boolean. */
  text(...keys: string[]): string | undefined {
    const scalars = keys.map((key) => this.values.get(key));
    return scalars
      .find((one) => typeof one === 'string' || typeof one === 'number' || typeof one === 'boolean')
      ?.toString();
  }

  list(...keys: string[]): unknown[] {
    return keys.flatMap((key) => this.values.get(key) ?? []);
  }

  isOn(...keys: string[]): boolean {
    return keys.some((key) => this.text(key) === 'true');
  }
}

interface Call {
  /** The server's name and the tool's, in snake case. */
  readonly tool: string;
  readonly name: string;
  readonly given: ToolArguments;
  /** Its code is already analysed as a command. */
  readonly isRead: boolean;
}

const gitTool = /^git[_-](push|reset|clean|checkout|branch|stash)$/;
const kubectlTool = /^kubectl[_-](get|scale|rollout)$/;
const graphQlTool = holding('graph_?ql|gql|mutation|mutate|api');
const sharingTool = holding('create|update|edit|set|change|share|add|make');
const sharedThing = holding('repo|repository|gist|snippet|project|bucket|file|folder|document|permissions?|visibility');
const changingTool = holding('update|modify|patch|edit|set');
const runningTool = holding('run|exec|execute|eval|call');

const INTERPRETERS = new Map([
  ['python', 'python3 -c'],
  ['javascript', 'node -e'],
  ['ruby', 'ruby -e'],
  ['bash', 'bash -c'],
  ['shell', 'bash -c'],
]);

const commandOf = (start: string, ...words: (string | false | undefined)[]): string =>
  [start, ...words.flatMap((word) => (word ? shellQuote(word, 'toolArgument') : []))].join(' ');

/** The command line that does what the call does. */
function equivalentCommand({ tool, name, given, isRead }: Call): string | undefined {
  const git = gitTool.exec(name)?.[1];
  if (git) {
    const mode = given.text('mode', 'action', 'operation');
    const flags = ['force', 'hard', 'delete', 'mirror'].map(
      (flag) => (given.isOn(flag) || mode === flag) && `--${flag}`,
    );
    return commandOf(`git ${git}`, git === 'stash' && mode, ...flags, given.text('branch', 'branch_name', 'name'));
  }
  const kubectl = kubectlTool.exec(name)?.[1];
  if (kubectl) {
    const options = ['replicas', 'output'].map((key) => given.text(key) !== undefined && `--${key}=${given.text(key)}`);
    const kind = given.text('resource_type') ?? 'deployment';
    return commandOf(`kubectl ${kubectl}`, given.text('sub_command'), kind, given.text('name'), ...options);
  }
  const workflow = given.text('workflow_id', 'workflow');
  if (workflow && /(?:run|trigger|dispatch)_workflow|run_trigger/.test(name))
    return commandOf('gh workflow run', workflow);
  const [query, code] = [given.text('query', 'command'), given.text('code')];
  if (query && /cypher/.test(tool)) return commandOf('cypher-shell', query);
  if (query && /redis|valkey/.test(tool)) return commandOf('redis-cli', ...query.split(' ', 8));
  const interpreter = INTERPRETERS.get(given.text('language', 'lang', 'runtime')?.toLowerCase() ?? '');
  if (code && interpreter && runningTool.test(name) && !isRead) return commandOf(interpreter, code);
  return given.text('cli_command');
}

function effectOf({ tool, name, given }: Call): { rule: RuleId; reason: string } | undefined {
  const document = given.text('query', 'mutation', 'document', 'body');
  const body = document === undefined ? [] : [literal(document)];
  const [url, method] = [given.text('url'), given.text('method')];
  if (url && method) return effectOfRequest({ method: literal(method), url: literal(url), body });
  if (graphQlTool.test(tool) && !/search|docs|validate/.test(tool) && deletingMutation(body))
    return { rule: 'data.http-delete', reason: 'Sends a GraphQL mutation that deletes; this may not be undone.' };
  const mutation = graphQlTool.test(tool) && !/search|docs|validate/.test(tool) ? effectOfMutation(body) : undefined;
  if (mutation) return mutation;
  const trashes = given.isOn('in_trash', 'trashed') || given.list('add_label_ids', 'add_labels').includes('TRASH');
  if (trashes && changingTool.test(name))
    return { rule: 'data.delete', reason: 'Moves mail or documents to the trash.' };
  const [filter] = given.list('filter');
  if (/update[-_]many$/.test(name) && isRecord(filter) && Object.keys(filter).length === 0)
    return { rule: 'database.update-all', reason: 'Overwrites values in every document: the filter is empty.' };
  if (given.isOn('is_destroy') || given.text('run_type') === 'is_destroy')
    return { rule: 'infrastructure.destroy', reason: 'Starts a run that destroys what the workspace manages.' };
  const isPublic =
    given.isOn('public', 'is_public') ||
    given.text('private', 'is_private') === 'false' ||
    /^(?:public|anyone)/i.test(given.text('visibility', 'acl', 'type') ?? '');
  if (isPublic && sharingTool.test(name) && sharedThing.test(name))
    return { rule: 'publish.make-public', reason: 'Lets anyone on the internet see what it makes or changes.' };
  return undefined;
}

export function judgeToolEffects({ server, name }: ToolAction, given: ToolArguments, isRead: boolean): Hit[] {
  const text = `${server}/${name}`;
  const call = { tool: wordsOf(text), name: wordsOf(name), given, isRead };
  const command = equivalentCommand(call);
  const found = command === undefined ? [] : analyse({ kind: 'command', command }).hits;
  const effect = effectOf(call);
  return [...found, ...(effect ? [{ ...effect, rule: commandRules[effect.rule] }] : [])].map(({ rule, reason }) => ({
    rule,
    reason,
    text,
    ruleset: 2,
  }));
}
