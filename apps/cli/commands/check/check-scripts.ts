/** Asks about every command of some scripts, and keeps those that would not simply be allowed. */
import type { Evaluation, EvaluationRequest, Finding, Verdict } from '#contract';
import { strictest } from '../../output.js';
import type { PolicySource } from '../../policy-source.js';
import type { WhatIfs } from '../../what-ifs.js';
import { loadScript, UnreadableScript, type Script, type ScriptKind } from './script.js';

export interface LocatedFinding extends Finding {
  readonly file: string;
  readonly line: number;
  /** The judgement's, on the finding that decided it. */
  readonly advice?: string;
}

export interface Report {
  /** The strictest verdict among the files that could be read. */
  readonly verdict: Verdict;
  readonly policy: string;
  readonly files: readonly { readonly file: string; readonly shell: ScriptKind; readonly verdict: Verdict }[];
  readonly findings: readonly LocatedFinding[];
  /** What would ask or be denied if it were enforced. It changes no verdict. Absent if there is none. */
  readonly monitored?: readonly LocatedFinding[];
  /** What was not checked, and why. */
  readonly errors: readonly string[];
}

export interface CheckOptions extends WhatIfs, Pick<EvaluationRequest, 'env_type' | 'fleet'> {
  readonly shell?: ScriptKind;
  readonly cwd?: string;
}

/** Their text is the whole script, which says nothing beside a line number. */
const aboutWholeScript = new Set(['opaque.syntax', 'opaque.limit']);

export const isMonitored = ({ cleared }: Finding): boolean => cleared?.by === 'monitor';

export async function checkScripts(
  paths: readonly string[],
  source: PolicySource,
  { shell, cwd, ...request }: CheckOptions,
): Promise<Report> {
  const files: Report['files'][number][] = [];
  const findings: LocatedFinding[][] = [];
  const errors: string[][] = [];
  for (const file of new Set(paths)) {
    try {
      const script = await loadScript(file, shell, cwd);
      const { verdict, found } = await checkScript(file, script, source, request);
      files.push({ file, shell: script.kind, verdict });
      findings.push(found);
      errors.push([...script.faults]);
    } catch (error) {
      if (!(error instanceof UnreadableScript)) throw error;
      errors.push([error.message]);
    }
  }
  const verdict = strictest(files.map((each) => each.verdict));
  const monitored = findings.flat().filter(isMonitored);
  return {
    verdict,
    policy: source.name,
    files,
    findings: findings.flat().filter((finding) => !isMonitored(finding)),
    ...(monitored.length > 0 && { monitored }),
    errors: errors.flat(),
  };
}

async function checkScript(
  file: string,
  { parts }: Script,
  source: PolicySource,
  request: Omit<EvaluationRequest, 'action'>,
) {
  const verdicts: Verdict[] = [];
  // A line in a loop or a function may be reached many times.
  const distinct = new Map<string, LocatedFinding>();
  for (const { action, line } of parts) {
    const evaluation = await source.evaluate({ ...request, action, exhaustive: true });
    verdicts.push(evaluation.verdict);
    const open = evaluation.verdict === 'allow' ? [] : openFindings(evaluation);
    for (const finding of [...open, ...evaluation.findings.filter(isMonitored)]) {
      const text = aboutWholeScript.has(finding.rule) && line === undefined ? '' : finding.text;
      const advice = finding === open[0] ? evaluation.advice : undefined;
      // A finding in another script brings that script's name and line.
      const at = finding.file === undefined ? (line ?? finding.line) : finding.line;
      const placed = { file, ...finding, text, line: at ?? 1, ...(advice && { advice }) };
      distinct.set(`${placed.file} ${placed.line} ${placed.rule} ${placed.reason}`, placed);
    }
  }
  return { verdict: strictest(verdicts), found: [...distinct.values()].sort((a, b) => a.line - b.line) };
}

/** A refusal of the whole request, as by a frozen fleet, has no finding of its own. */
function openFindings({ findings, rule, reason }: Evaluation): Finding[] {
  if (findings.length > 0 || !rule) return findings.filter(({ cleared }) => !cleared);
  return [
    {
      rule: rule.id,
      category: rule.category,
      source: rule.source,
      verdict: 'deny',
      destructive: false,
      text: '',
      reason,
    },
  ];
}
