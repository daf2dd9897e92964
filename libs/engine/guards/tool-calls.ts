/** Judges an MCP tool call by its name, and by the URLs and paths among its arguments. */
import type { ToolAction } from '#contract';
import { compiledOnce } from '../compiled-once.js';
import type { GlobLists } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import type { Guards } from './guards.js';
import { destructionGuard } from './file-tools.js';
import { isAbsolute, normalisePath, pathInFileUrl, readingsOf } from './paths/path.js';
import { checkGlob } from './paths/path-glob.js';
import type { Access } from './paths/path-guard.js';
import { compileAlternatives, hasWildcard, nameMatcher } from './paths/name-glob.js';
import { rules } from './rules.js';
import { isRecord, maxJsonDepth, nestsTooDeep } from './secrets/json.js';
import { commandsIn } from './tool-commands.js';
import { deletingTool, endingIn, holding, sourceKey, wordsOf, writingTool } from './tool-names.js';

export const toolMatcher = compiledOnce((glob) => {
  const compiled = compileAlternatives(glob.trim().toLowerCase(), (alternatives) => alternatives.map(nameMatcher));
  return (name: string): boolean => compiled().some((fits) => fits(name));
});

/** `SERVER/TOOL` globs, in any letter case. One without a slash is tried on the server and on the tool. */
export function toolNameGuard({ deny, ask }: GlobLists): (action: ToolAction) => Hit[] {
  const entries = [
    ...deny.map((entry) => ({ ...entry, rule: rules.toolDeny, effect: 'forbids' })),
    ...ask.map((entry) => ({ ...entry, rule: rules.toolAsk, effect: 'asks about' })),
  ].map((entry) => ({ ...entry, matches: toolMatcher(entry.value) }));

  return ({ server, name }) => {
    const text = `${server.trim()}/${name.trim()}`;
    const [whole, parts] = [text.toLowerCase(), [server.toLowerCase(), name.toLowerCase()]];
    return entries
      .filter(({ value, matches }) => (value.includes('/') ? matches(whole) : parts.some(matches)))
      .map(({ rule, effect, value, source }) => {
        const reason = `Calls ${text}, which the policy ${effect} with "${value}".`;
        return { rule, reason, text, source, pattern: value };
      });
  };
}

/** Why the tool glob is refused, if it is. */
export const checkToolGlob = (glob: string): string | undefined =>
  /^\/|\/$/.test(glob) ? 'write SERVER/TOOL, with * for any server or any tool' : checkGlob(glob);

const urlKey = endingIn('urls?|uris?|href|links?|endpoints?|webhook');
const hostKey = endingIn('hosts?|hostname|domains?');
const pathKey = endingIn(
  '(?:file)?paths?|files?|filenames?|dirs?|directory|folder|source|src|destination|dest|dst|target',
);
const destinationKey = holding('destination|dest|dst|output|out|save');
const fileTextKey = endingIn('contents?|(?:old|new|file)_(?:str|string|text)|diff|patch');
const proseKey = endingIn('text|contents?|body|message|description|title|query|pattern|regex|comment|prompt');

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

export function judgeToolCall(guards: Guards, action: ToolAction): Hit[] {
  const hits = guards.toolNames(action);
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
  const pending: [string, unknown][] = [['', others]];
  for (const [key, value] of pending) {
    if (typeof value === 'string') {
      const id = `${key}=${value}`;
      // What is written into a file is not visited.
      if (judged.has(id) || (file !== undefined && fileTextKey.test(key))) continue;
      judged.add(id);
      for (const hit of judgeArgument(guards, tool, key, value.trim(), cwd)) hits.push(hit);
      if (pathKey.test(key) && value.trim() !== '') {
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
  return hits;
}

function judgeArgument({ urls, paths }: Guards, tool: string, key: string, value: string, cwd: unknown): Hit[] {
  if (value === '') return [];
  if (/^[a-z][a-z\d+.-]{1,31}:[/\\]{2}\S*$/i.test(value) || (/^https?:\S/i.test(value) && !proseKey.test(key))) {
    const path = pathInFileUrl(value);
    return [...urls.judge(value), ...(path ? paths.judge(accessOf(tool, key), normalisePath(path)) : [])];
  }
  if (urlKey.test(key) && !/^(?:\/(?!\/)|[.#?])/.test(value)) {
    // Tools complete `example.com/page` and `localhost:3000` themselves.
    const hasScheme = /^[a-z][a-z\d+-]*:(?!\d+(?:[/?#]|$))/i.test(value);
    if (hasScheme || !/\s/.test(value)) return urls.judge(hasScheme ? value : `http://${value.replace(/^\/\//, '')}`);
  }
  if (hostKey.test(key)) return urls.judgeLoosely(value);

  const looksLikePath = !proseKey.test(key) && (isAbsolute(value) || /^(?:\.[\w./\\]|[a-z]:\\)\S*$/i.test(value));
  if ((pathKey.test(key) || looksLikePath) && !value.includes('\n')) {
    const path = normalisePath(value, typeof cwd === 'string' ? cwd : undefined);
    return paths.judge(/^(?:cwd|workdir|shell)$/.test(key) ? 'read' : accessOf(tool, key), path, {
      glob: hasWildcard(value),
    });
  }
  // A URL in a sentence may never be fetched, so it is judged as one in a command is.
  return [...new Set(value.match(/https?:\/\/[^\s"'<>)`,]+/gi))].flatMap((url) => urls.judgeLoosely(url));
}
