/** Stopping processes, services and the machine on Windows. */
import type { Invocation, Word } from '../../invocation.js';
import { parameterReader } from '../../powershell/parameters.js';
import type { Program, Report } from '../../program.js';
import { listed } from '../common.js';
import { SUSPENDS_MACHINE } from '../unix/processes.js';
import { cmdlet, upstreamOf, narrows, type Inspect } from './cmdlet.js';
import { windowsProgram } from './switches.js';

const readSelection = parameterReader('name|processname|displayname@ id|pid= computername=');

function killsByName(names: readonly Word[], report: Report): void {
  if (names.some(({ text }) => /^\*(?:\.\*|\.exe)?$/i.test(text))) {
    report.danger('hardline.kill-all', 'Kills every process, which brings the machine down.', names);
  } else {
    const reason = `Kills every process named ${listed(names, 'by the query')}, whoever started it.`;
    report.danger('process.kill-by-name', reason, names);
  }
}

const stopProcess: Inspect = (parameters, report, invocation) => {
  if (parameters.has('name')) return killsByName(parameters.values('name'), report);
  const from = upstreamOf(invocation, parameters.values('id', 'inputobject'));
  const lister = from.findLast(({ program }) =>
    ['get-process', 'get-ciminstance', 'get-wmiobject', 'pgrep'].includes(program),
  );
  if (!lister) return;
  const selection = readSelection(lister.args);
  if (selection.has('id')) return;
  const everything = lister.args.length === 0 && !from.some(narrows);
  killsByName(
    everything ? [{ text: '*', known: true }] : lister.program === 'get-process' ? selection.values('name') : [],
    report,
  );
};

function serviceNames(given: readonly Word[], invocation: Invocation): string {
  const lister = upstreamOf(invocation).find(({ program }) => program === 'get-service');
  return listed(given.length > 0 || !lister ? given : readSelection(lister.args).values('name'), 'that it is given');
}

const stops = (verb: string, name: string, report: Report, cause?: readonly Word[]) =>
  report.danger('service.stop', `${verb} the service ${name}; whatever depends on it stops working.`, cause);

const restarts = (what: string, report: Report) =>
  report.danger('service.restart', `Restarts ${what}, interrupting whatever it is serving.`);

const serviceParameters =
  'name|servicename|displayname|taskname@ inputobject= startuptype|starttype= status= include= exclude= taskpath=';

export const windowsProcessPrograms: readonly Program[] = [
  cmdlet('stop-process', 'id|pid@ name|processname= inputobject=', stopProcess),
  windowsProgram(
    'taskkill tskill pskill',
    (switches, report, { program }) => {
      const name =
        program === 'taskkill' ? switches.value('im') : switches.operands.find(({ text }) => !/^\d+$/.test(text));
      const filter = switches.value('fi');
      if (filter && !/^pid eq /i.test(filter.text) && !switches.has('pid')) {
        report.danger('process.kill-by-name', `Kills every process for which "${filter.text}" holds.`, [filter]);
      } else if (name) {
        killsByName([name], report);
      }
    },
    { valued: ['im', 'pid', 'fi', 's', 'u', 'p'] },
  ),
  cmdlet(
    'stop-service suspend-service remove-service stop-website stop-iissite stop-webapppool stop-vm',
    serviceParameters,
    (parameters, report, invocation) => {
      stops(
        invocation.program === 'remove-service' ? 'Deletes' : 'Stops',
        serviceNames(parameters.values('name'), invocation),
        report,
      );
    },
  ),
  cmdlet('restart-service restart-webapppool restart-vm', serviceParameters, (parameters, report, invocation) => {
    restarts(`the service ${serviceNames(parameters.values('name'), invocation)}`, report);
  }),
  cmdlet('set-service', serviceParameters, (parameters, report, invocation) => {
    const setting = parameters
      .values('startuptype', 'status')
      .find(({ text }) => /^(?:disabled|stopped|paused)$/i.test(text));
    if (setting) stops('Disables or stops', serviceNames(parameters.values('name'), invocation), report, [setting]);
  }),
  windowsProgram(
    'sc nssm',
    ({ operands, phrase }, report) => {
      const [verb, name] = operands.filter(({ text }) => !text.startsWith('\\\\'));
      const action = verb?.text.toLowerCase() ?? '';
      if (!verb || !name) return;
      if (action === 'restart') restarts(`the service ${name.text}`, report);
      else if (action === 'stop' || action === 'pause') stops('Stops', name.text, report, [verb]);
      else if (action === 'delete' || action === 'remove') stops('Deletes', name.text, report, [verb]);
      else if (action === 'config' && /start= ?disabled/.test(phrase)) stops('Disables', name.text, report, [verb]);
    },
    { queries: /^(?:query(?:ex)?|qc|status)\b/ },
  ),
  windowsProgram('iisreset', (switches, report) =>
    switches.has('status', 'start') ? undefined : restarts('the IIS web server', report),
  ),
  cmdlet('stop-computer restart-computer', 'computername@', (_parameters, report, { program }) => {
    report.danger(
      'hardline.shutdown',
      `${program === 'stop-computer' ? 'Shuts down' : 'Restarts'} the machine, ending everything that runs on it.`,
    );
  }),
  windowsProgram(
    'shutdown psshutdown',
    (switches, report, { program }) => {
      const sleep = switches.find('h') ?? (program === 'psshutdown' ? switches.find('d') : undefined);
      if (switches.has('a', 'c') && !switches.has('s', 'r') && !sleep) return;
      // With a time, `-h` is Unix's halt.
      const time = switches.operands.find(({ text }) =>
        (sleep?.text === '-h' ? /^(?:now|\+?[\d:]+)$/ : /^now$/).test(text),
      );
      const action = switches.find('s', 'sg', 'r', 'g', 'p') ?? time;
      const reason = 'Shuts down or restarts the machine, ending everything that runs on it.';
      if (action) report.danger('hardline.shutdown', reason, [action]);
      else if (sleep) report.danger('service.stop', SUSPENDS_MACHINE, [sleep]);
    },
    { shells: ['cmd', 'powershell'] },
  ),
];
