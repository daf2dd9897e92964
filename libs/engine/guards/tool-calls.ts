/** Judges an MCP tool call by the URLs and paths among its arguments, and by its name. */
import type { ToolAction } from '#contract';
import { guessFromTool } from '../command/guesses/tools.js';
import type { Hit } from '../rule.js';
import type { Guards, JudgeResource } from './guards.js';
import { destructionGuard, worksOnFiles } from './file-tools.js';
import { isAbsolute, normalisePath, pathInFileUrl, readingsOf } from './paths/path.js';
import { hasWildcard } from './paths/name-glob.js';
import type { Access } from './resources.js';
import { rules } from './rules.js';
import { isRecord, maxJsonDepth, nestsTooDeep } from './secrets/json.js';
import { commandsIn, takesSql } from './tool-commands.js';
import { judgeToolEffects, ToolArguments } from './tool-effects.js';
import { deletingTool, endingIn, holding, sourceKey, wordsOf, writingTool } from './tool-names.js';

const urlKey = endingIn('urls?|uris?|href|links?|endpoints?|webhook');
const hostKey = endingIn('hosts?|hostname|domains?');
const pathKey = endingIn(
  '(?:file)?paths?|files?|filenames?|dirs?|directory|folder|source|src|destination|dest|dst|target',
);
const destinationKey = holding('destination|dest|dst|output|out|save');
const fileTextKey = endingIn('contents?|(?:old|new|file)_(?:str|string|text)|diff|patch');
const proseKey = endingIn('text|contents?|body|message|description|title|query|pattern|regex|comment|prompt');

const OPERATION_KEYS = ['action', 'operation', 'op', 'method'];

const movingTool = holding('move|mv|rename');
const sendingTool = holding('upload|send|attach|post|share');
const readingTool = holding(
  'read|get|list|ls|cat|view|show|open|search|find|grep|glob|stat|info|head|tail|tree|fetch|load|diff|log|status|' +
    'blame|lint|check|analy[sz]e|parse|inspect|describe|query|summari[sz]e|count|scan',
);

/** A tool whose name does not say what it does to a path is taken to write it. */
function accessOf(tool: string, key: string): Access {
  if (deletingTool.test(tool)) return 'delete';
  if (movingTool.test(tool) || destinationKey.test(key)) return 'write';
  if (sendingTool.test(tool)) return 'send';
  return sourceKey.test(key) || (readingTool.test(tool) && !writingTool.test(tool)) ? 'read' : 'write';
}

export function judgeToolCall(guards: Guards, judge: JudgeResource, action: ToolAction): Hit[] {
  const hits: Hit[] = [];
  const given = action.arguments;
  const { cwd, command, path, file_path, content } = isRecord(given) ? given : {};
  // An editor tool names its operation in an argument: { command: "view", path: … }.
  const tool = wordsOf(typeof command === 'string' && /^\w{1,20}$/.test(command) ? command : action.name);

  const file = path ?? file_path;
  const judged = new Set<string>();
  const judgeDestruction = destructionGuard(action, tool);
  // A command is analysed as one: `/bin/ls` in it is no path that the tool writes.
  const commandKeys = commandsIn(action).flatMap(({ keys }) => keys);
  const others = isRecord(given)
    ? Object.fromEntries(Object.entries(given).filter(([key]) => !commandKeys.includes(key)))
    : given;
  let namesPath = false;
  const pending: [string, unknown][] = [['', others]];
  for (const [key, value] of pending) {
    if (typeof value === 'string') {
      const id = `${key}=${value}`;
      // What is written into a file is not visited.
      if (judged.has(id) || (file !== undefined && fileTextKey.test(key))) continue;
      judged.add(id);
      for (const hit of judgeArgument(judge, tool, key, value.trim(), cwd)) hits.push(hit);
      if (pathKey.test(key) && value.trim() !== '') {
        namesPath = true;
        const [place = ''] = readingsOf(value.trim(), typeof cwd === 'string' ? cwd : undefined);
        hits.push(...judgeDestruction(key, place));
      }
    } else if (isRecord(value)) {
      for (const [name, item] of Object.entries(value)) {
        pending.push([wordsOf(name.slice(-64)), item]);
        if (name.includes('://')) pending.push(['', name]);
      }
    } else if (Array.isArray(value)) {
      for (const item of value) pending.push([key, item]);
    }
  }

  if (typeof file === 'string' && typeof content === 'string') {
    hits.push(...guards.scanner.scan([normalisePath(file)], { content }));
  }
  if (nestsTooDeep(given)) {
    const reason = `The arguments are nested more than ${maxJsonDepth} levels deep, so they cannot all be shown.`;
    hits.push({ rule: rules.deepArguments, reason, text: `${action.server}/${action.name}` });
  }
  const named = new ToolArguments(given);
  const effects = judgeToolEffects(action, named, commandKeys.includes('code'));
  if (effects.length > 0) return [...hits, ...effects];
  const isOnFiles = namesPath && worksOnFiles(wordsOf(action.name));
  const guess = guessFromTool({
    ...action,
    operations: operationsIn(given),
    isForced: named.isOn('force', 'hard', 'permanent', 'permanently'),
    judged: isOnFiles ? 'file' : commandKeys.length > 0 || takesSql(action) ? 'command' : undefined,
  });
  return guess ? [...hits, guess] : hits;
}

const operationsIn = (given: unknown): string[] =>
  OPERATION_KEYS.flatMap((key) => {
    const value = isRecord(given) ? given[key] : undefined;
    return typeof value === 'string' && /^[\w.:/-]{1,64}$/.test(value) ? value : [];
  });

function judgeArgument(judge: JudgeResource, tool: string, key: string, value: string, cwd: unknown): Hit[] {
  if (value === '') return [];
  if (/^[a-z][a-z\d+.-]{1,31}:[/\\]{2}\S*$/i.test(value) || (/^https?:\S/i.test(value) && !proseKey.test(key))) {
    const path = pathInFileUrl(value);
    const local = path ? judge({ kind: 'file', access: accessOf(tool, key), path: normalisePath(path) }) : [];
    return [...judge({ kind: 'url', url: value, whole: true }), ...local];
  }
  if (urlKey.test(key) && !/^(?:\/(?!\/)|[.#?])/.test(value)) {
    // Tools complete `example.com/page` and `localhost:3000` themselves.
    const hasScheme = /^[a-z][a-z\d+-]*:(?!\d+(?:[/?#]|$))/i.test(value);
    const url = hasScheme ? value : `http://${value.replace(/^\/\//, '')}`;
    if (hasScheme || !/\s/.test(value)) return judge({ kind: 'url', url, whole: true });
  }
  if (hostKey.test(key)) return judge({ kind: 'url', url: value });

  const looksLikePath = !proseKey.test(key) && (isAbsolute(value) || /^(?:\.[\w./\\]|[a-z]:\\)\S*$/i.test(value));
  if ((pathKey.test(key) || looksLikePath) && !value.includes('\n')) {
    const path = normalisePath(value, typeof cwd === 'string' ? cwd : undefined);
    const access = /^(?:cwd|workdir|shell)$/.test(key) ? 'read' : accessOf(tool, key);
    return judge({ kind: 'file', access, path, glob: hasWildcard(value) });
  }
  // A URL in a sentence may never be fetched, so it is judged as one in a command is.
  return [...new Set(value.match(/https?:\/\/[^\s"'<>)`,]+/gi))].flatMap((url) =>
    judge({ kind: 'url', url, named: true }),
  );
}
