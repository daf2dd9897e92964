/** Cursor's `cli-config.json` and `cli.json`. */
import type { Verdict } from '#contract';
import { JsonSettings } from './json-settings.js';
import { askingFirst, type Permissions, type Translation } from './permissions.js';
import {
  allMcpTools,
  commands,
  editing,
  files,
  hosts,
  tools,
  whole,
  withAnyArguments,
  withDifference,
} from './targets.js';

export function readCursor(text: string): Permissions {
  const settings = new JsonSettings(text);
  const lists = settings.lists(translate);
  const { rest, unrelated, secrets } = settings;
  return { entries: [...lists, ...rest], otherwise: askingFirst, unrelated, secrets };
}

function translate(tool: string, argument: string | undefined, verdict: Verdict): Translation {
  if (verdict === 'ask') return { ignored: 'Cursor has no ask list' };
  if (!argument) return { leftOut: 'it names nothing; write an argument, as in Shell(git)' };
  if (tool === 'Shell') return shell(argument, verdict);
  if (tool === 'WebFetch') return hosts(argument, verdict);
  if (tool === 'Mcp') return mcp(argument, verdict);
  if (tool === 'Read' || tool === 'Write') return path(tool, argument.replaceAll('\\', '/'), verdict);
  return { leftOut: 'only Shell, Read, Write, WebFetch and Mcp are known' };
}

function shell(argument: string, verdict: Verdict): Translation {
  // The colon of a drive is part of the program's path.
  const [, program = '', args = '*'] = /^((?:[a-z]:[\\/])?[^:]*)(?::(.*))?$/is.exec(argument) ?? [];
  if (program === '*' && args === '*') return { targets: [whole('command')] };
  const targets = [commands(args === '*' ? withAnyArguments(program) : [`${program} ${args}`.trim()])];
  if (!/\s/.test(program)) return { targets };
  const why = 'Cursor compares only the first word, and takes arguments after a colon';
  return verdict === 'allow' ? { ignored: why } : { targets, differences: [`it holds here, though ${why}`] };
}

function mcp(argument: string, verdict: Verdict): Translation {
  const [, server, name] = /^([^:]+):(.+)$/s.exec(argument) ?? [];
  if (server === undefined) return { leftOut: 'it is not of the form Mcp(server:tool)' };
  if (server === '*' && name === '*') return allMcpTools(verdict);
  const translation = { targets: [tools(`${server}/${name}`)] };
  if (server === '*') return translation;
  const remedy = "Cursor seldom does, so look up the tool's name in a recorded decision";
  return withDifference(translation, `it matches only a call that names its server to the hook; ${remedy}`);
}

function path(tool: 'Read' | 'Write', glob: string, verdict: Verdict): Translation {
  const options = { verdict, anyDepth: glob.startsWith('**/') };
  const translation =
    tool === 'Read'
      ? files('file_read', ['read'], glob, options)
      : files('file_write', editing(verdict), glob, options);
  return verdict === 'allow' && /(?:^|\/)\*$/.test(glob) && !glob.includes('**')
    ? withDifference(translation, 'here it allows more: it covers the folders that it matches, with all in them')
    : translation;
}
