/** Tells from a tool's name and arguments whether it deletes or overwrites what is at a path. */
import type { ToolAction } from '#contract';
import type { Hit } from '../rule.js';
import { judgeDestruction } from './paths/destruction.js';
import { isRecord } from './secrets/json.js';
import { deletingTool, holding, sourceKey, wordsOf, writingTool } from './tool-names.js';

/** To other tools a path may be a page or a route, where `/` is no loss. */
const fileTool = holding(
  'files?|file_?system|fs|dirs?|directory|directories|folders?|workspace|disk|desktop|rm|rmdir|rmtree|rimraf|unlink',
);
const folderWord = holding('dirs?|directory|directories|folders?|tree|rmtree|rimraf|recursive|recursively');
const recursiveKey = holding('recursive|recursively|recurse');
const operationKey = /^(?:action|operation|op|mode|method|type)$/;

const editingTool = /^(?:delete|remove|write|edit|multi_edit|move|create)(?:_paths?|_block)?$|str_replace|editor/;

/** Whether the name says that it works on the files that it is given. */
export const worksOnFiles = (name: string): boolean => fileTool.test(name) || editingTool.test(name);

/** What a call of a file tool would destroy, judged as it is in the shell. */
export function destructionGuard(
  { server, name, arguments: given }: ToolAction,
  tool: string,
): (key: string, path: string) => Hit[] {
  const entries = Object.entries(isRecord(given) ? given : {}).map(
    ([key, value]) => [wordsOf(key.slice(-64)), value] as const,
  );
  const verbs = entries.flatMap(([key, value]) =>
    operationKey.test(key) && typeof value === 'string' ? wordsOf(value.slice(0, 40)) : [],
  );
  const words = [tool, ...verbs].join(' ');
  const recursive = entries.find(([key]) => recursiveKey.test(key))?.[1];
  const isFileTool =
    recursive !== undefined ||
    fileTool.test(wordsOf(`${server}/${name}`)) ||
    /^(?:delete|remove)(?:_paths?)?$/.test(tool);
  const isRecursive =
    recursive === undefined
      ? folderWord.test(words)
      : !/^(?:false|0|no|null)$/i.test(JSON.stringify(recursive).replaceAll('"', ''));
  // Beside the file, such a tool may be told the folder that it is in.
  const namesFile = entries.some(([key]) => /^(?:file_?)?(?:names?|paths?)$|^files?$|pattern|glob/.test(key));
  return (key, path) => {
    if (!isFileTool || (namesFile && /(?:cwd|root|base|dir|directory|folder)(?:_path)?$/.test(key))) return [];
    if (deletingTool.test(words)) return judgeDestruction('delete', path, isRecursive);
    return writingTool.test(words) && !sourceKey.test(key) ? judgeDestruction('write', path, false) : [];
  };
}
