/** `gatehouse policy`. */
import type { Command } from 'commander';
import { registerAudit } from './audit.js';
import { registerBacktest } from './backtest.js';
import { registerConvert } from './convert.js';
import { registerDiff } from './diff.js';
import { registerImport } from './import.js';
import { registerEnforce, registerMonitored } from './monitoring.js';
import { registerApply, registerRollback, registerValidate } from './publish.js';
import { registerHistory, registerShow } from './read.js';

export function register(policy: Command): void {
  for (const add of [
    registerValidate,
    registerApply,
    registerShow,
    registerDiff,
    registerBacktest,
    registerMonitored,
    registerEnforce,
    registerHistory,
    registerRollback,
    registerImport,
    registerConvert,
    registerAudit,
  ]) {
    add(policy);
  }
}
