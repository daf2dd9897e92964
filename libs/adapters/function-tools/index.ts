/** Reads a call of a tool that the user wrote, going by the names that such tools and their arguments usually have. */
import { tools, valueAt, type Fields, type Tool } from '#hosts/calls';
import { entriesLike, snakeCase, textsLike } from './arguments.js';
import * as files from './files.js';
import {
  commandKey,
  commandsIn,
  folderKey,
  isShellName,
  modifiesCommand,
  namesKnownInterpreter,
  onlyRestarts,
  shellNamed,
  unreadableShell,
} from './shells.js';

export { patch } from './files.js';
export { shellNamed } from './shells.js';

const urlKey = /^(?:ur[li]s?|href|link)$/;

/** A tool completes anything less than a whole URL itself, and the engine allows for that in a `tool`'s arguments. */
const fetchUrls: Tool = (input, context) => {
  const urls = textsLike(input, entriesLike(input, urlKey).length > 0 ? urlKey : /^input$/);
  return urls.length > 0 && urls.every((url) => /^https?:\/\//i.test(url)) ? tools.fetchUrls({ urls }, context) : [];
};

interface Kind {
  readonly tool: Tool;
  /** The arguments that name what it acts on. */
  readonly targets: RegExp;
}

const onFiles = (verbs: string, tool: Tool): [RegExp, Kind] => [
  new RegExp(`^(?:(?:${verbs})(?:_(?:text|multiple|many|to))?_files?|(?:file|fs)_(?:${verbs}))$`),
  { tool, targets: files.pathKey },
];

const named = (names: string, tool: Tool, targets = files.pathKey): [RegExp, Kind] => [
  new RegExp(`^(?:${names})$`),
  { tool, targets },
];

const kinds = [
  onFiles('read|view|open|cat', files.read),
  onFiles('write|create|save|edit|update', files.write),
  onFiles('append', files.append),
  onFiles('delete|remove', files.remove),
  named('read|cat|view_image', files.read),
  named('write|edit|multi_edit|str_replace', files.write),
  named('ls|list_(?:dir|directory|files)|grep', files.search),
  named('glob', files.listMatching),
  named('str_replace_(?:editor|based_edit)|text_editor', files.editor),
  named('apply_patch', files.patch),
  named(
    '(?:web_|url_)?fetch|(?:fetch|get|read|open|visit)_(?:urls?|web_?page)|(?:http|requests)_(?:get|request)',
    fetchUrls,
    urlKey,
  ),
];

function kindOf(name: string, input: Fields): Kind | undefined {
  const words = snakeCase(name).replace(/_tool$/, '');
  const has = (names: RegExp) => entriesLike(input, names).length > 0;
  const runsCommand = /^(?:run|execute|command|system|subprocess)$/.test(words) && has(commandKey);
  const runsCode =
    /^(?:run|exec|execute)_(?:code|script)$/.test(words) && has(/^(?:code|script)$/) && namesKnownInterpreter(input);
  if (runsCommand || runsCode || isShellName(words)) return { tool: shellNamed(name), targets: folderKey };
  return kinds.find(([names]) => names.test(words))?.[1];
}

const targetKey =
  /(?:^|_)(?:(?:file)?paths?|files?|filenames?|dir|directory|folder|dest|destination|ur[li]s?|hosts?|hostname)$|^save_/;

export interface FunctionTool {
  readonly name: string;
  /** The name that says what it is, if that is another. */
  readonly knownAs?: string;
  /** Of its arguments: zod's, a JSON Schema, or Vercel's wrapper of one. */
  readonly schema?: unknown;
}

/** The arguments that the tool surely heeds. A model can add others, such as a `shell` of `echo`, to mislead. */
function declaredIn(input: Fields, schema: unknown): Fields {
  const declared = [['shape'], ['properties'], ['jsonSchema', 'properties']].flatMap((path) =>
    Object.keys(valueAt(schema, ...path) ?? {}),
  );
  const isHeeded = (name: string) => (declared.length > 0 ? declared.includes(name) : !modifiesCommand(name));
  return Object.fromEntries(Object.entries(input).filter(([name]) => isHeeded(name)));
}

export const functionTool =
  (server: string, { name, knownAs = name, schema }: FunctionTool): Tool =>
  (given, context) =>
    [declaredIn(given, schema), given].flatMap((input) => {
      const kind = kindOf(knownAs, input);
      const actions = kind?.tool(input, context) ?? [];
      if (!kind || actions.length === 0) return tools.toolCall(server, name, given);
      // As a plain `tool`, a fetch would have its `output_path` judged too. Knowing its kind must not lose that.
      const others = entriesLike(given, targetKey).filter(
        ([key, value]) => typeof value !== 'boolean' && !kind.targets.test(snakeCase(key)),
      );
      return others.length > 0 ? [...actions, ...tools.toolCall(server, name, Object.fromEntries(others))] : actions;
    });

/** It stays a `tool`, so that a policy can name its server. The engine reads a command in its arguments, if there is one. */
export const mcpTool =
  (server: string, name: string): Tool =>
  (input) => {
    if (isShellName(snakeCase(name)) && commandsIn(input).length === 0 && !onlyRestarts(input))
      throw unreadableShell(name);
    return tools.toolCall(server, name, input);
  };
