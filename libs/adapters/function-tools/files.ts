/** Gives the hooks' file tools the arguments of a function tool, under the names that they know. */
import { tools, type Fields, type Tool } from '#hosts/calls';
import { entriesLike, fieldsLike, textsLike } from './arguments.js';

export const pathKey =
  /^(?:(?:(?:file|dir|directory|absolute|relative)_?)?paths?|(?:target_)?(?:files?|dir|directory|folder)|file_?names?)$/;
const contentKey = /^(?:contents?|text|data|body|file_(?:text|contents?))$/;
const fragmentKey = /^(?:new_(?:str|string|text|content)|insert_text)$/;
const replacedKey = /^old_(?:str|string|text|content)$/;

/** With no path, as when a drive's files go by id, it finds no action. */
const onPaths =
  (tool: Tool, others: (input: Fields) => Fields = () => ({})): Tool =>
  (input, context) => {
    const path = textsLike(input, pathKey);
    return path.some(Boolean) ? tool({ ...others(input), path }, context) : [];
  };

function changeIn(input: Fields, isPart: boolean): Fields {
  const parts = [input, ...fieldsLike(input, /^edits$/)];
  const joined = (names: RegExp) => {
    const values = parts.flatMap((part) => entriesLike(part, names)).map(([, value]) => value);
    const texts = values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
    return texts.length > 0 ? texts.join('\n') : undefined;
  };
  const [content, new_string, old_string] = [contentKey, fragmentKey, replacedKey].map(joined);
  const adds = (isPart || input.append === true) && content !== undefined;
  return { content, new_string, old_string: old_string ?? (adds ? '' : undefined) };
}

export const read = onPaths(tools.read);
export const remove = onPaths(tools.remove);
export const write = onPaths(tools.write, (input) => changeIn(input, false));
export const append = onPaths(tools.write, (input) => changeIn(input, true));
export const search = onPaths(tools.search, (input) => input);
export const listMatching = onPaths(tools.listMatching, (input) => input);

/** Anthropic's text editor, which names its operation in `command`. */
export const editor: Tool = (input, context) => (input.command === 'view' ? read : write)(input, context);

const linesMarked = (diff: string, mark: string): string =>
  diff
    .split(/\r?\n/)
    .flatMap((line) => (line.startsWith(mark) ? line.slice(1) : []))
    .join('\n');

/** One of OpenAI's patch operations: `{type, path, diff}`, and for a move `moveTo`. */
const operation: Tool = (input, context) => {
  const { type, path } = input;
  if (type === 'delete_file') return tools.remove({ path }, context);
  const diff = textsLike(input, /^diff$/).join('\n');
  const change = {
    content: linesMarked(diff, '+'),
    old_string: type === 'create_file' ? undefined : linesMarked(diff, '-'),
  };
  const targets = textsLike(input, /^move_to$/).filter(Boolean);
  return targets.length > 0
    ? [...tools.remove({ path }, context), ...tools.write({ ...change, path: targets }, context)]
    : tools.write({ ...change, path }, context);
};

/** Operations, or the text of a patch. Throws if it names no file. */
export const patch: Tool = (input, context) => {
  const operations = [...('type' in input ? [input] : []), ...fieldsLike(input, /^(?:operations?|input)$/)];
  const texts = entriesLike(input, /^(?:patch|command|input)$/)
    .flatMap(([, value]) => value)
    .filter((value) => typeof value === 'string');
  if (operations.length + texts.length === 0) throw new Error('The patch names no file.');
  return [
    ...operations.flatMap((each) => operation(each, context)),
    ...(texts.length > 0 ? tools.patch({ patch: texts }, context) : []),
  ];
};
