/** A policy's guards, ready to run. */
import type { ToolAction } from '#contract';
import type { GuardsSpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import type { Scanner } from './content/scanner.js';
import type { PathGuard } from './paths/path-guard.js';
import type { Masker } from './secrets/masker.js';
import type { UrlGuard } from './urls/url-guard.js';

export interface Guards {
  readonly spec: GuardsSpec;
  readonly urls: UrlGuard;
  readonly paths: PathGuard;
  readonly scanner: Scanner;
  readonly masker: Masker;
  readonly toolNames: (action: ToolAction) => Hit[];
}
