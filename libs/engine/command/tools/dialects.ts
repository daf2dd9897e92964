/** The dialect tools and their rules. */
import type { Rule } from '../../rule.js';
import type { Tool } from '../tool.js';

export const dialectTools: readonly Tool[] = [];

export const dialectRules: readonly Rule[] = [];
