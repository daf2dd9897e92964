/** Programs that join a socket to their input or to another program, and mailers. */
import { sourcesOf, withText, type Invocation, type Word } from '../../invocation.js';
import { inspectArguments } from '../../unknown-programs.js';
import type { Program, Report } from '../../program.js';
import { unixProgram } from '../common.js';
import { judgeStoreInput } from '../databases/redis.js';
import { SHELLS } from './shells.js';

function binds(command: Word, cause: Word, report: Report): void {
  report.danger('network.socket-shell', `Binds ${command.text} to a socket, giving whoever connects control of it.`, [
    cause,
  ]);
  report.evaluates('bash', command, { detached: true });
}

function carriesInput({ input }: Invocation, report: Report): void {
  report.transmits();
  judgeStoreInput(report);
  const shell = sourcesOf(input)?.find(
    ({ program, args }) => SHELLS.includes(program) && args.every(({ text }) => /^-[^c]*$/.test(text)),
  );
  if (shell)
    report.danger('network.socket-shell', `Binds ${shell.program} to a socket, giving whoever connects control of it.`);
}

const netcat = unixProgram(
  'nc ncat netcat nc.traditional nc.openbsd telnet',
  'e|c|sh-exec|lua-exec|exec= p|source-port= s= w= i= q= x= X= o= I= O= T= proxy= l|listen',
  (options, report, invocation) => {
    const command = options.find('exec');
    const [host] = options.operands;
    if (command?.value) binds(command.value, command.word, report);
    carriesInput(invocation, report);
    if (host && !options.has('listen')) report.fetches(host);
  },
);

function socat(invocation: Invocation, report: Report): void {
  carriesInput(invocation, report);
  const addresses = invocation.args.filter(({ text }) => !/^-./.test(text));
  addresses.forEach((address, at) => {
    const [, type = '', value = ''] = /^([\w-]+):([^,]*)/.exec(address.text) ?? [];
    const target = withText(address, value);
    if (/^(?:exec|system|shell)$/i.test(type))
      binds(withText(address, value.replace(/^(["'])(.*)\1$/, '$2')), address, report);
    else if (/^(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?$/i.test(type)) report.fetches(target);
    else if (/^(?:file|g?open|create?)$/i.test(type)) report[at === 0 ? 'sends' : 'writes'](target);
  });
}

const terminalServer: Program = {
  names: 'ttyd gotty',
  inspect({ args }, report) {
    const shell = args.find(({ text }) => SHELLS.includes(text.slice(text.lastIndexOf('/') + 1)));
    if (shell) binds(shell, shell, report);
  },
};

const mail = unixProgram('mail mailx mutt sendmail msmtp', 's|subject= a|A|attach= c= b= r= f=', (options, report) => {
  report.transmits();
  for (const file of options.values('attach')) report.sends(file);
});

const HOST_NAME = /^@?(?!\d*\.\d+$)[\w-]+(?:\.[\w-]+)+\.?$|^[\da-f]*:[\da-f:]+$/i;

/** A name that is looked up reaches whoever runs its domain. */
const resolver: Program = {
  names: 'dig drill host nslookup ping ping6 traceroute whois',
  inspect(invocation, report) {
    inspectArguments(invocation, report);
    for (const word of invocation.args) {
      report.sendsText(word);
      if (!word.known || HOST_NAME.test(word.text)) report.connects(word);
    }
  },
};

export const socketPrograms: readonly Program[] = [
  resolver,
  netcat,
  { names: 'socat', inspect: socat },
  terminalServer,
  mail,
];
