/** The variables that an MCP server is given, and the secrets among them. */
import { defaultPolicySpec, prepareGuards, redact } from '#engine';

const shortestSecret = 6;

/** `NAME=VALUE` sets one; `NAME` passes on the proxy's own. */
export function environmentOf(given: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    given.map((entry) => {
      const [, name, value = process.env[name ?? '']] = /^([a-z_]\w*)(?:=(.*))?$/is.exec(entry) ?? [];
      if (!name) throw new Error('--env: expected NAME or NAME=VALUE.');
      if (value === undefined)
        throw new Error(`--env ${name}: that variable is not set. Set it, or write ${name}=VALUE.`);
      return [name, value];
    }),
  );
}

/** The proxy knows these values, so it can hide them even where they stand bare and look like nothing. */
export function secretHider(environment: Record<string, string>): (text: string) => string {
  const guards = prepareGuards(defaultPolicySpec.guards);
  const isSecret = ([name, value]: [string, string]) =>
    value.length >= shortestSecret &&
    JSON.stringify(redact(guards, { [name]: value })) !== JSON.stringify({ [name]: value });
  const secrets = Object.entries(environment)
    .filter(isSecret)
    .flatMap(([, value]) => [value, JSON.stringify(value).slice(1, -1)]);
  secrets.sort((one, other) => other.length - one.length);
  return (text) => secrets.reduce((hidden, secret) => hidden.replaceAll(secret, '****'), text);
}
