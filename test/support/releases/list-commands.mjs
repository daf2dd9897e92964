/**
 * `list-commands.mjs LAUNCHER`: prints every command of a built program, with its arguments and flags.
 * Help does not say which flags are mandatory, so this stops the program just before it parses, and reads its parser.
 */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const launcher = process.argv[2];
/** As it is before bundling, since the bundle has a Commander of its own. */
const wholeProgram = './apps/cli/bin.js';
const { Command } = createRequire(launcher)('commander');

/** The program loads only the command that is named, so it is started once for each. */
async function parserFor(name) {
  const parsers = [];
  Command.prototype.parseAsync = async function () {
    parsers.push(this);
  };
  process.argv = [process.execPath, launcher, 'help', name];
  await import(new URL(`${wholeProgram}?${name}`, pathToFileURL(launcher)));
  return parsers[0];
}

const valuesOf = ({ argChoices, defaultValue, variadic }) => ({
  choices: argChoices,
  default: defaultValue,
  variadic: variadic || undefined,
});

function flagsOf(option) {
  const takes = option.required ? 'a value' : option.optional ? 'an optional value' : undefined;
  const terms = { takes, required: option.mandatory || undefined, variable: option.envVar, ...valuesOf(option) };
  return [option.long, option.short].filter(Boolean).map((flag) => [flag, terms]);
}

function describe(command, parent) {
  const terms = {
    arguments: command.registeredArguments.map((each) => ({ required: each.required, ...valuesOf(each) })),
    flags: Object.fromEntries(command.options.flatMap(flagsOf)),
    default_command: command._defaultCommandName ?? undefined,
  };
  return [command.name(), ...command.aliases()].flatMap((name) => [
    [`${parent} ${name}`, terms],
    ...command.commands.flatMap((child) => describe(child, `${parent} ${name}`)),
  ]);
}

const program = await parserFor('');
const found = [['gatehouse', { arguments: [], flags: Object.fromEntries(program.options.flatMap(flagsOf)) }]];
for (const [index, command] of program.commands.entries())
  found.push(...describe((await parserFor(command.name())).commands[index], 'gatehouse'));
console.log(JSON.stringify(Object.fromEntries(found)));
