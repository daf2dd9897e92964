/** Service managers: systemd, SysV, OpenRC, runit, launchd, supervisors and process managers. */
import { literal, type Word } from '../../invocation.js';
import type { Program, Report } from '../../program.js';
import type { Call } from '../call.js';
import { listed } from '../common.js';
import { danger, defineProgram, type Inspect } from '../define.js';

const FIREWALL = /^(?:firewalld|ufw|ip6?tables|nftables|netfilter-persistent|pf|shorewall6?)(?:\.service)?$/;
const POWER_TARGET =
  /^(?:(?:systemd-)?(?:reboot|poweroff|halt|kexec|shutdown|soft-reboot)|runlevel[06]|ctrl-alt-del)\.(?:target|service)$/;
const STOPS = /^(?:(?:force-?|one|graceful-)?stop|disable|remove|off|zap|down|kill|quit)$/;
const RESTARTS = /^(?:(?:try-|cond|force-?|one|--full-)?restart|force-reload)$/;

function stop(call: Call, report: Report, services: readonly Word[], cause?: Word): void {
  const disables = /^(?:disable|mask|off|remove|del|delete)$/.test(cause?.text ?? call.verb);
  const what = listed(services, 'the services that it manages');
  const reason = disables
    ? `Disables ${what}, which will no longer start by itself.`
    : `Stops ${what}; whatever depends on it is interrupted.`;
  const firewall = services.find(({ text }) => FIREWALL.test(text));
  if (firewall) {
    const reason = `Turns off the firewall ${firewall.text}, exposing every port.`;
    call.danger(report, 'network.firewall-off', reason, cause, firewall);
  }
  call.danger(report, 'service.stop', reason, cause);
}

function restart(call: Call, report: Report, services: readonly Word[], cause?: Word): void {
  const reason = `Restarts ${listed(services, 'the services that it manages')}, which interrupts it for a moment.`;
  call.danger(report, 'service.restart', reason, cause);
}

/** For managers that take the action as a word among their operands. */
function act(call: Call, report: Report, action: Word | undefined, services: readonly Word[]): void {
  if (action && STOPS.test(action.text)) stop(call, report, services, action);
  else if (action && RESTARTS.test(action.text)) restart(call, report, services, action);
}

const stops: Inspect = (call, report) => stop(call, report, call.operands);
const restarts: Inspect = (call, report) => restart(call, report, call.operands);
const powersOff = danger(
  'hardline.shutdown',
  'Shuts the machine down or reboots it, which ends everything that runs on it.',
);
const reachesTarget: Inspect = (call, report) => {
  const unitOf = ({ text }: Word) => (call.verb === 'isolate' && !text.includes('.') ? `${text}.target` : text);
  if (call.operands.some((word) => POWER_TARGET.test(unitOf(word)))) powersOff(call, report);
  else if (call.verb === 'isolate')
    call.danger(report, 'service.stop', `Stops every service that ${call.targets('the target')} does not need.`);
  else if (call.verb !== 'start') restarts(call, report);
};

/** `/etc/init.d/NAME ACTION` is known by its folder, not by its name. */
export const initScript: Program = defineProgram({
  default: {
    stopAtOperand: true,
    inspect: (call, report) => act(call, report, call.operands[0], [literal(call.invocation.program)]),
  },
});

export const servicePrograms: readonly Program[] = [
  defineProgram({
    names: 'systemctl loginctl',
    needTargets: 'stop, kill, disable, mask, restart',
    options: `t|type= p|property= P= state= s|signal= H|host= M|machine= n|lines= o|output= root= job-mode= kill-whom=
    when= message= dry-run user system now f|force q|quiet`,
    style: { abbreviations: true },
    readOnly: `status, show, cat, is-active, is-enabled, is-failed, is-system-running, get-default, list-units,
    list-unit-files, list-timers, list-sockets, list-dependencies, list-jobs, list-sessions, list-users`,
    commands: {
      'stop, kill, disable, mask, freeze, terminate-user, terminate-session, kill-user, kill-session': stops,
      'start, isolate, restart, try-restart|condrestart, reload-or-restart, try-reload-or-restart|reload-or-try-restart|force-reload':
        reachesTarget,
      'reboot, poweroff, halt, kexec, soft-reboot': (call, report) =>
        /^(?:cancel|show)$/.test(call.value('when')?.text ?? '') || powersOff(call, report),
      'rescue, emergency, suspend, hibernate, hybrid-sleep, suspend-then-hibernate, sleep': danger(
        'service.stop',
        'Takes the whole machine out of service.',
      ),
      'edit, revert, set-default': (call, report) =>
        call.flag('user') ?? report.writes(literal(`/etc/systemd/system/${call.operands[0]?.text ?? ''}`)),
    },
    default: { readOnly: ({ operands }) => operands.length === 0 },
  }),

  // `service NAME ACTION`.
  defineProgram({
    names: 'service rc-service invoke-rc.d update-rc.d chkconfig pg_ctlcluster',
    options: 'level=',
    default: {
      // The rest goes to the script, which knows no --help.
      stopAtOperand: true,
      inspect(call, report) {
        const action = call.operands.slice(1, 3).find(({ text }) => STOPS.test(text) || RESTARTS.test(text));
        if (call.flag('del')) stops(call, report);
        else act(call, report, action, call.operands.slice(0, 1));
      },
      readOnly: (call) =>
        call.operands[1]?.text === 'status' || (call.operands.length === 0 && !!call.flag('status-all', 'list')),
    },
  }),
  defineProgram({
    names: `supervisorctl pm2 forever monit sv s6-rc initctl rcctl svcadm rc-update dinitctl god circusctl overmind snap
    apachectl apache2ctl pg_ctl caddy postfix fail2ban-client gitlab-ctl asadmin`,
    options:
      'c|configuration= s|serverurl= u|username= p|password= D|pgdata= m|mode= l|log= w|wait o|options= t|timeout=',
    readOnly: 'status, list|ls, info, describe, summary, services',
    commands: {
      'stop, stopall, stop_app, graceful-stop, force-stop, shutdown, down, kill, disable, delete|del, unmonitor, unstartup, quit':
        stops,
      'restart, restartall, force-restart': restarts,
      // Supervisor's reload restarts the daemon and every program; elsewhere it rereads the settings.
      reload: (call, report) => call.invocation.program === 'supervisorctl' && restarts(call, report),
      'start, logs, install': {},
    },
  }),
  defineProgram({
    names: 'launchctl',
    readOnly: 'list, print, print-disabled, blame',
    commands: {
      'stop, unload, bootout, disable, remove, kill': stops,
      kickstart: (call, report) => call.flag('k') && restart(call, report, call.operands, call.flag('k')?.word),
      reboot: powersOff,
    },
  }),
  defineProgram({
    names: 'brew',
    readOnly: 'list|ls, info, search, outdated, deps, leaves, config, services list|ls, services info',
    commands: { 'services stop|unload|kill': stops, 'services restart|relaunch': restarts },
  }),
  defineProgram({
    names: 's6-svc svc',
    default(call, report) {
      const [down, again] = [call.flag('d', 'D', 'x'), call.flag('r', 't', 'k')];
      if (down) stop(call, report, call.operands, down.word);
      else if (again) restart(call, report, call.operands, again.word);
    },
  }),

  // `nginx -s stop`, `httpd -k restart`.
  defineProgram({
    names: 'nginx openresty httpd apache2',
    options: 's|k|signal= c= p= g= f=',
    default: (call, report) => act(call, report, call.value('signal'), [call.invocation.name]),
  }),
];
