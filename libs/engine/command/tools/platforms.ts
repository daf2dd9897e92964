/** The platform tools and their rules. */
import type { Rule } from '../../rule.js';
import type { Tool } from '../tool.js';

export const platformTools: readonly Tool[] = [];

export const platformRules: readonly Rule[] = [];
