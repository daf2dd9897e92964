/** Build and device programs that have a shell's commands built in. */
import { joinWords, literal, type Invocation } from '../../invocation.js';
import { nameList, nameMap } from '../../name-lists.js';
import { optionReader } from '../../options.js';
import { inspectArguments } from '../../unknown-programs.js';
import type { Program, Report } from '../../program.js';

const CMAKE_COMMANDS = nameMap({
  'rm remove': 'rm',
  remove_directory: 'rm -r',
  copy: 'cp',
  rename: 'mv',
  cat: 'cat',
  env: 'env',
  chdir: 'env -C',
});

function cmake(invocation: Invocation, report: Report): void {
  const [mode, verb, ...rest] = invocation.args;
  const command = mode?.text === '-E' && CMAKE_COMMANDS.get(verb?.text ?? '');
  if (command) report.runs([...nameList(command).map(literal), ...rest]);
  else inspectArguments(invocation, report);
}

const RECIPE = /^\t[@+-]*(.+)/gm;

/** A Makefile on disk is a script file. One given as input is part of the command, so its recipes are judged. */
function make(invocation: Invocation, report: Report): void {
  inspectArguments(invocation, report);
  const words = invocation.args.map(({ text }) => text).join(' ');
  if (!/(?:^| )(?:-f ?|--file[= ])(?:-|\/dev\/stdin)(?: |$)/.test(words)) return;
  const content = report.contentOf();
  if (!content) return report.evaluatesInput('bash');
  for (const [, recipe = ''] of content.text.matchAll(RECIPE))
    report.evaluates('bash', literal(recipe), { detached: true });
}

const adbOptions = optionReader('s= t= H= P= L=', { stopAtOperand: true });

function adb(invocation: Invocation, report: Report): void {
  const [verb, ...rest] = adbOptions(invocation.args).operands;
  if (verb?.text !== 'shell' && verb?.text !== 'exec-out') return inspectArguments(invocation, report);
  const { operands } = adbOptions(rest);
  if (operands.length > 0) report.evaluates('bash', joinWords(operands), { remote: true });
}

/** The last operand is the image or the disk that is written. */
function imager(invocation: Invocation, report: Report): void {
  const { args } = invocation;
  const target = args.at(-1);
  inspectArguments(invocation, report);
  if (target && /^(?:convert|copy)$/.test(args[0]?.text ?? '')) report.writes(target);
}

export const buildPrograms: readonly Program[] = [
  { names: 'cmake', inspect: cmake },
  { names: 'make gmake', inspect: make },
  { names: 'adb', inspect: adb },
  { names: 'qemu-img bmaptool', inspect: imager },
];
