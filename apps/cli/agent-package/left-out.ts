/** What the agent package says in place of what needs the server's code. */
export const leftOut = (what: string): Error =>
  new Error(`"${what}" is in the package "gatehouse". This is "gatehouse-agent", which leaves out the server's code.`);
