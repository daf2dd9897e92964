/** The options of the hook's own command line. */

interface HookOptions {
  timeout?: number;
  agent?: string;
  requestedBy?: string;
  unattended?: true;
  resolve?: false;
  sendsFiles?: false;
  /** What is wrong with them. It is told only after the host's call has been read. */
  fault?: string;
}

/** Without commander, which takes longer to load than a decision takes. */
export function optionsOf(args: readonly string[]): HookOptions {
  const options: HookOptions = {};
  const words = args.flatMap((arg) => /^(--[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? arg);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--timeout') options.timeout = Number(words.shift());
    else if (word === '--agent') options.agent = words.shift() ?? '';
    else if (word === '--requested-by') options.requestedBy = words.shift() ?? '';
    else if (word === '--unattended') options.unattended = true;
    else if (word === '--no-resolve') options.resolve = false;
    else if (word === '--no-files') options.sendsFiles = false;
    // Read by `pinInForce`, and only as the last option.
    else if (word === '--pin' && words.length === 1 && args.at(-2) === word) words.shift();
    else if (word !== '--json') options.fault ??= `The hook's command has the unknown option "${word}".`;
  }
  const { timeout = 1, agent, requestedBy } = options;
  if (!(timeout >= 1 && timeout <= 86_400)) return { fault: "The hook's --timeout must be from 1 to 86400 seconds." };
  if (agent === '') options.fault ??= "The hook's --agent needs a name.";
  if (requestedBy === '') options.fault ??= "The hook's --requested-by needs a name.";
  return options;
}
