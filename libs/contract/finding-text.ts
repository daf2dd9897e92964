/** A finding in words, the same in the console, a terminal and a chat. */
import type { Clearance, Finding } from './verdicts.js';

/** `FILE:LINE`, for a finding that is in a script and not in the command itself. */
export const findingPlace = ({ file, line }: Finding): string | undefined =>
  file === undefined || line === undefined ? file : `${file}:${line}`;

/** The text that caused it, after its place if it has one. */
export const findingText = (finding: Finding): string =>
  [findingPlace(finding), finding.text].filter(Boolean).join(': ');

/** What follows "cleared" or "allowed". */
export const clearanceText = ({ by, rule }: Clearance): string =>
  by === 'own_work' ? "as the agent's own work" : `by ${rule ?? by}`;
