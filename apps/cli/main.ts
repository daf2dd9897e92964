/** Loads only the command that was named, runs it, and turns a failure into one message and exit code 1. */
import { Command } from 'commander';
import type { commands as allCommands } from './commands/index.js';
import { reportFailure } from './output.js';
import { version } from './version.js';

function offerJson(command: Command): void {
  if (!command.options.some(({ long }) => long === '--json')) command.option('--json', 'print JSON');
  command.commands.forEach(offerJson);
}

export async function main(given: string[], commands: typeof allCommands): Promise<void> {
  const argv = given[2] === '--json' && given[3] ? given.with(2, given[3]).with(3, '--json') : given;
  // A reader such as `head` may stop early.
  process.stdout.on('error', () => process.exit());
  const program = new Command('gatehouse')
    .description('Agents ask before they act; Gatehouse answers, and keeps the record.')
    .version(version);
  try {
    const named = argv[2] === 'help' ? argv[3] : argv[2];
    for (const [name, { summary, load }] of Object.entries(commands)) {
      const command = program.command(name).description(summary);
      if (name !== named) continue;
      (await load()).register(command);
      offerJson(command);
    }
    await program.parseAsync(argv);
  } catch (error) {
    const ownWords = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
    reportFailure(error, ownWords.includes('--json'));
  }
}
