/** Writes a session database as Hermes keeps it. */
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { scratchFolder } from './programs.js';

export interface Turn {
  command: string;
  result?: string;
  daysAgo?: number;
}

const schema = `
  create table messages (id integer primary key autoincrement, session_id text not null, role text not null,
    content text, tool_call_id text, tool_calls text, tool_name text, timestamp real not null)`;

/** With `wal`, the files are as a running Hermes has them: every message is still in the write-ahead log. */
export function hermesDatabase(turns: (string | Turn)[], { wal = false } = {}) {
  const live = join(scratchFolder('hermes'), 'state.db');
  const database = new sqlite.Database(live);
  if (wal) database.exec('pragma locking_mode = exclusive; pragma journal_mode = wal; pragma wal_autocheckpoint = 0');
  database.exec(`pragma synchronous = off; ${schema}`);
  for (const [index, turn] of turns.entries()) {
    const {
      command,
      result = '{"output": "", "exit_code": 0}',
      daysAgo = 0,
    }: Turn = typeof turn === 'string' ? { command: turn } : turn;
    const id = `call_${index}`;
    const calls = JSON.stringify([{ id, function: { name: 'terminal', arguments: JSON.stringify({ command }) } }]);
    const at = Date.now() / 1000 - daysAgo * 86_400;
    database.run(
      `insert into messages (session_id, role, content, tool_call_id, tool_calls, timestamp)
        values ('s', 'assistant', null, null, ?, ?), ('s', 'tool', ?, ?, null, ?)`,
      [calls, at, result, id, at],
    );
  }
  const path = join(scratchFolder('hermes'), 'state.db');
  for (const suffix of wal ? ['', '-wal'] : ['']) copyFileSync(live + suffix, path + suffix);
  database.close();
  return path;
}
