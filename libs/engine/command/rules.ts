/** The rules that the analyser applies itself, whatever the shell or the tool. */
import type { Category, Rule } from '../rule.js';

type Traits = Partial<Pick<Rule, 'destructive' | 'outward' | 'alwaysAsks'>>;

/** Rules are destructive unless they say otherwise, so that none is suggested for an allowlist by oversight. */
export const rule = (category: Category, name: string, summary: string, traits: Traits = {}): Rule => ({
  id: `${category}.${name}`,
  category,
  verdict: category === 'hardline' ? 'deny' : 'ask',
  destructive: true,
  summary,
  ...traits,
});

export const coreRules = {
  deleteSystem: rule('hardline', 'delete-system', 'Recursive delete of the root, a drive or a system folder.'),
  deleteHome: rule('hardline', 'delete-home', 'Recursive delete of a whole home folder.'),
  overwriteDevice: rule('hardline', 'overwrite-device', 'Writing straight to a block device.'),
  forkBomb: rule('hardline', 'fork-bomb', 'A function that starts copies of itself without end.'),
  kernelTrigger: rule('hardline', 'kernel-trigger', 'Rebooting or crashing the machine through /proc/sysrq-trigger.'),
  deleteRecursive: rule('delete', 'recursive', 'Recursive delete of a folder.'),
  runsInput: rule('remote-code', 'pipe', 'A shell or interpreter runs unseen text from another program.'),
  runsDownload: rule('remote-code', 'download', 'Downloaded or decoded text is run in the same command.'),
  socketShell: rule('network', 'socket-shell', 'A shell or program bound to a socket.', { outward: true }),
  sendsEnvironment: rule('credentials', 'send-environment', 'Sending the whole environment out.', { outward: true }),
  sendsSecret: rule('credentials', 'send-variable', 'Sending a secret-named variable to anyone but its own service.', {
    outward: true,
  }),
  unpacksOver: rule('system-config', 'unpack', 'Unpacking an archive over the root, a system folder or a home folder.'),
  unknownProgram: rule('opaque', 'program', 'The name of a program comes from a variable or a substitution.'),
  unknownCode: rule('opaque', 'code', 'The text given to eval, a shell or an interpreter cannot be known.'),
  loadsCode: rule('opaque', 'loads-code', 'An option or variable makes a program run or load unknown code.'),
  syntax: rule('opaque', 'syntax', 'The command has a syntax error.', { alwaysAsks: true }),
  limit: rule('opaque', 'limit', 'The command is past a limit on size, nesting or expansion.', { alwaysAsks: true }),
} as const;
