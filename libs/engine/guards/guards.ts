/** A policy's guards, ready to run. */
import type { GuardsSpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import type { Scanner } from './content/scanner.js';
import type { Resource } from './resources.js';
import type { Masker } from './secrets/masker.js';
import type { UrlGuard } from './urls/url-guard.js';

export interface Guards {
  readonly spec: GuardsSpec;
  readonly urls: UrlGuard;
  readonly scanner: Scanner;
  readonly masker: Masker;
}

/** Notes the resource, and gives what the built-in rules find in it. */
export type JudgeResource = (resource: Resource) => Hit[];
