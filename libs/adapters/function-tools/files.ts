/** Gives the hooks' file tools the arguments of a function tool, under the names that they know. */
import { tools, type Fields, type Tool } from '#hosts/calls';
import { entriesLike, fieldsLike, snakeCase, textsIn, textsLike } from './arguments.js';

export const pathKey =
  /^(?:(?:(?:file|dir|directory|absolute|relative)_?)?paths?|(?:target_)?(?:files?|dir|directory|folder)|file_?names?)$/;
const folderKey = /^(?:cwd|workdir|(?:working_?|target_)?(?:dir(?:ectory)?(?:_?path)?|folder))$/;
const contentKey = /^(?:contents?|text|data|body|file_(?:text|contents?))$/;
const fragmentKey = /^(?:new_(?:str|string|text|content)|insert_text)$/;
const replacedKey = /^old_(?:str|string|text|content)$/;

const isRelative = (path: string): boolean => !/^(?:[/\\~]|[a-z]:)/i.test(path);

/** None if one is not text, as in a list of `{path, content}`. A `tool` action has its paths found at any depth. */
function pathsIn(input: Fields): string[] {
  const entries = entriesLike(input, pathKey).filter(([, value]) => typeof value !== 'boolean');
  if (entries.some(([, value]) => [value].flat().some((item) => typeof item !== 'string'))) return [];
  const all = entries.flatMap(textsIn).filter(Boolean);
  const files = entries.flatMap((entry) => (folderKey.test(snakeCase(entry[0])) ? [] : textsIn(entry))).filter(Boolean);
  const folders = entriesLike(input, folderKey).flatMap(([, value]) =>
    value && typeof value === 'string' ? value : [],
  );
  if (files.length === 0 || folders.length === 0) return all;
  // A tool may or may not put its folder before an absolute path, so both are judged.
  return files.flatMap((file) =>
    isRelative(file) ? folders.map((folder) => `${folder.replace(/[/\\]$/, '')}/${file}`) : all,
  );
}

/** With no path, as when a drive's files go by id, it finds no action. */
const onPaths =
  (tool: Tool, others: (input: Fields) => Fields = () => ({})): Tool =>
  (input, context) => {
    const path = pathsIn(input);
    return path.length > 0 ? tool({ ...others(input), path }, context) : [];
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
/** A `file` action cannot say that it is recursive, and a `tool` action can. */
export const remove: Tool = (input, context) =>
  entriesLike(input, /recurs/).some(([, value]) => value) ? [] : onPaths(tools.remove)(input, context);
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
