/** The reader of each language. */
import { readBash } from './bash/index.js';
import { readCmd } from './cmd/index.js';
import { scriptReader } from './interpreters/index.js';
import { javascript } from './interpreters/javascript.js';
import { perl } from './interpreters/perl.js';
import { php } from './interpreters/php.js';
import { python } from './interpreters/python.js';
import { ruby } from './interpreters/ruby.js';
import { julia, lua, r } from './interpreters/small-languages.js';
import { readPowerShell } from './powershell/index.js';
import type { Reader } from './reader.js';
import { readSql } from './sql/index.js';
import type { Language } from './program.js';

export const readers: Record<Exclude<Language, 'other'>, Reader> = {
  bash: readBash,
  powershell: readPowerShell,
  cmd: readCmd,
  sql: readSql,
  python: scriptReader(python),
  javascript: scriptReader(javascript),
  ruby: scriptReader(ruby),
  perl: scriptReader(perl),
  php: scriptReader(php),
  lua: scriptReader(lua),
  r: scriptReader(r),
  julia: scriptReader(julia),
};
