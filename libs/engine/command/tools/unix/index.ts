/** The core Unix programs. */
import type { Rule } from '../../../rule.js';
import { coreRules } from '../../rules.js';
import type { Tool } from '../../tool.js';

export const unixTools: readonly Tool[] = [];

export const unixRules: readonly Rule[] = Object.values(coreRules);
