/** Loads only the command that was named, runs it, and turns a failure into one message and exit code 1. */
import { Command } from 'commander';
import type { GatehouseError } from '#client';
import type { Entry } from './commands/index.js';
import { note, reportFailure } from './output.js';
import { readProfile } from './profile.js';
import { version } from './version.js';

/** Their output is only for reading, so a reader such as `head` may stop early. Any other's may be a verdict or a key. */
const listings = new Set(['list', 'show', 'history', 'logs', 'suggest']);

function exitOnLostOutput({ code, message }: NodeJS.ErrnoException, isListing: boolean): never {
  if (code === 'EPIPE' && isListing) process.exit();
  note(`gatehouse: Cannot write to standard output (${code ?? message}), so the answer is incomplete.`);
  process.exit(process.exitCode || 1);
}

/** That key is how an admin gets back in when single sign-on is broken. */
function hidesSavedKey(error: unknown): boolean {
  const { status, message = '' }: Partial<GatehouseError> = error instanceof Error ? error : {};
  const profile = status === 401 && message.startsWith('This sign-in') ? readProfile() : undefined;
  return profile?.sign_in !== undefined && profile.key !== undefined;
}

function offerJson(command: Command): void {
  if (!command.options.some(({ long }) => long === '--json')) command.option('--json', 'print JSON');
  command.commands.forEach(offerJson);
}

export async function main(given: string[], commands: Record<string, Entry>): Promise<void> {
  const argv = given[2] === '--json' && given[3] ? given.with(2, given[3]).with(3, '--json') : given;
  let isListing = true;
  process.stdout.on('error', (error) => exitOnLostOutput(error, isListing));
  const program = new Command('gatehouse')
    .description('Agents ask before they act; Gatehouse answers, and keeps the record.')
    .version(version)
    .hook('preAction', (_, action) => void (isListing = listings.has(action.name())));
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
    if (hidesSavedKey(error)) note('Or run "gatehouse logout", to use the key that is saved beside that sign-in.');
  }
}
