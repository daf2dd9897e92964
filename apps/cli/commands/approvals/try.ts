/** `gatehouse approvals test`: the dry run, with Hermes' arguments, words and JSON fields. */
import { Option, type Command } from 'commander';
import {
  clearanceText,
  envTypes,
  findingText,
  justificationText,
  shells,
  termsText,
  visibleLine,
  type EnvType,
  type Evaluation,
  type Finding,
  type RuleRef,
  type Shell,
} from '#contract';
import { maskText } from '#engine';
import { shellJoin } from '#engine/shell-quote';
import { exitCodeOf, present } from '../../output.js';
import { openPolicy } from '../../policy-source.js';
import { whatIfsOf, withWhatIfs, type WhatIfOptions } from '../../what-ifs.js';

interface TestOptions extends WhatIfOptions {
  envType: EnvType;
  shell: Shell;
  yolo?: boolean;
  unattended?: boolean;
  cwd?: string;
  fleet?: string;
  policy?: string;
}

function hermesVerdict({ verdict, rule }: Evaluation): string {
  if (verdict === 'allow') return 'allow';
  if (verdict === 'ask') return 'ask-approval';
  return rule?.category === 'hardline' ? 'hardline-deny' : 'user-deny';
}

/** One word is a whole command line. Several are its arguments; Windows shells have no quoting in common with bash's. */
function commandLine(words: string[], shell: Shell): string {
  if (words.length === 1) return words.join('');
  return shellJoin(words, shell === 'bash' ? 'argument' : 'windows');
}

const ruleText = ({ id, pattern, source }: RuleRef): string =>
  visibleLine(`${id}${pattern ? ` "${pattern}"` : ''} (${source})`);

function fateText({ cleared, verdict, own_work }: Finding): string {
  if (cleared?.by === 'monitor') return ` (monitored; would ${cleared.would ?? verdict})`;
  if (cleared) return ` (cleared ${clearanceText(cleared)})`;
  return own_work ? " (ruleset 2 clears it, as the agent's own work)" : '';
}

function describe(evaluation: Evaluation, policy: string, justification?: string): string {
  const { verdict, rule, reason, findings, advice, would, demands = [], trace } = evaluation;
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? ['', `${title}:`, ...lines.map((line) => `  ${visibleLine(line)}`)] : [];
  return [
    `Verdict: ${hermesVerdict(evaluation)} (exit ${exitCodeOf(verdict)})`,
    `Rule:    ${rule ? ruleText(rule) : 'none'}`,
    `Reason:  ${visibleLine(reason)}`,
    ...demands.map((demand) => `Needs:   ${termsText(demand)} (${demand.rule})`),
    ...(advice ? [`Advice:  ${visibleLine(advice)}`] : []),
    ...(would ? [`Would:   ${would.verdict}, by ${ruleText(would.rule)}, if what is monitored were enforced`] : []),
    `Policy:  ${policy}`,
    ...[justificationText({ justification }, Infinity)].filter(Boolean),
    ...section(
      'Findings',
      findings.map((finding) => `${finding.rule}: ${findingText(finding)}${fateText(finding)}`),
    ),
    ...section('Normalised commands', trace.commands),
    ...section(
      'Chain',
      trace.steps.map(({ step, outcome, detail }) => `${step.padEnd(10)} ${outcome.padEnd(8)} ${detail}`),
    ),
  ].join('\n');
}

export function registerTest(command: Command): void {
  command
    .argument('<command...>', 'after "--": one quoted command line, or a program and its arguments')
    .addOption(new Option('--env-type <type>', 'the backend that it would run in').choices(envTypes).default('local'))
    .addOption(new Option('--shell <shell>', 'the shell that would read it').choices(shells).default('bash'))
    .option('--yolo', 'as an agent that asks to skip approvals')
    .option('--unattended', 'with nobody to answer')
    .option('--cwd <directory>', 'where it would run')
    .option('--fleet <name>', "by this fleet's policy on the server")
    .option('--policy <file>', 'judge by this file, with no server');
  withWhatIfs(command).action(
    async (
      words: string[],
      { envType: env_type, shell, yolo, unattended, cwd, fleet, policy, ...supposed }: TestOptions,
    ) => {
      const line = commandLine(words, shell);
      if (line.trim() === '')
        throw new Error('No command was given. For example: gatehouse approvals test -- rm -rf ./old');
      const source = await openPolicy(policy);
      const evaluation = await source.evaluate({
        action: { kind: 'command', command: line, shell, cwd },
        env_type,
        yolo,
        unattended,
        fleet,
        ...whatIfsOf(supposed),
      });
      const { verdict, rule, reason, findings, advice, would, demands, trace } = evaluation;
      const justification = supposed.justification && maskText(supposed.justification);
      const result = {
        command: maskText(line),
        env_type,
        verdict: hermesVerdict(evaluation),
        exit_code: exitCodeOf(verdict),
        rule: verdict === 'allow' ? null : (rule?.pattern ?? rule?.id ?? null),
        detail: reason,
        advice,
        justification,
        would,
        demands,
        normalized_variants: trace.commands,
        findings,
        steps: trace.steps,
        policy: source.name,
      };
      present(command, result, () => describe(evaluation, source.name, justification));
      process.exitCode = result.exit_code;
    },
  );
}
