/** Gatehouse's own command line and those of agents: what changes their settings, turns their checks off, or answers an approval. */
import type { Hit } from '../../rule.js';
import type { Effect } from '../effect.js';
import { joinWords } from '../invocation.js';
import { anyOf, nameMap } from '../name-lists.js';
import type { Program, Report } from '../program.js';
import { commandRules } from '../rules.js';
import type { Call } from './call.js';
import { always } from './common.js';
import { danger, defineProgram, type Inspect, type Subcommand } from './define.js';

const changes: Inspect = (call, report) => {
  const reason = `Changes the settings of ${call.invocation.program}, which decide what an agent may do.`;
  call.danger(report, 'instructions.gate', reason);
};
const ANSWERS = 'Answers an approval, which is for a person to do.';
const answers = danger('instructions.approval', ANSWERS);
const admits = danger('instructions.approval', 'Changes who may talk to an agent.');

const suggests: Subcommand = {
  options: 'apply= dismiss= days= min-count= limit= db=',
  readOnly: (call) => !call.find('apply', 'dismiss'),
  inspect(call, report) {
    if (call.find('apply'))
      call.danger(report, 'instructions.gate', 'Adds entries to the allowlist, so that those commands no longer ask.');
  },
};

/** The words after it are text to judge, not a command to run. */
const quotes: Subcommand = { stopAtOperand: true, readOnly: always };
const wraps: Subcommand = {
  stopAtOperand: true,
  inspect({ operands }, report) {
    if (operands.length === 1) report.evaluates('bash', joinWords(operands));
    else report.runs(operands);
  },
};

const LOOKS =
  /^(?:list|ls|show|get|help|status|path|env-path|check|validate|diff|history|audit|backtest|test|effective|schema|doctor|roles)$/;

/** In these groups everything but looking is a change, so that a subcommand added later asks too. */
const manages = (inspect: Inspect, bareLooks = true): Subcommand => {
  const looks = ({ operands: [verb] }: Call) => (verb ? LOOKS.test(verb.text) : bareLooks);
  return { readOnly: looks, inspect: (call, report) => looks(call) || inspect(call, report) };
};

const savesOutput: Inspect = (call, report) => call.values('output').forEach((file) => report.writes(file));

const SWITCHES_OFF =
  anyOf(`yolo dangerously-.* allow-dangerously-.* yes-always allow-all allow-all-tools trust-all-tools
  skip-permissions-unsafe accept-hooks`);
const LOOSE_VALUE: ReadonlyMap<string, RegExp> = new Map([
  ['permission-mode', /^bypassPermissions$/i],
  ['approval-mode', /^(?:yolo|full-auto)$/],
  ['ask-for-approval', /^never$/],
  ['sandbox', /^danger-full-access$/],
  ['config', /^(?:approval_policy|sandbox_mode)\s*=\W*(?:never|danger)|^[\w.]{0,40}hooks/],
  ['settings', /disableAllHooks|bypassPermissions/],
]);
const SHORT_SWITCHES = nameMap({ 'gemini qwen crush cline': ['y'], aider: ['yes'], 'cursor-agent': ['f', 'force'] });
const BYPASS_VARIABLE = /^(?:HERMES_YOLO_MODE|AIDER_YES_ALWAYS|COPILOT_ALLOW_ALL)$/;

function bypasses(call: Call, report: Report): void {
  const { program, env } = call.invocation;
  const option = [...call.globals, ...call.options.all].find(
    ({ name, value }) =>
      SWITCHES_OFF.test(name) ||
      SHORT_SWITCHES.get(program)?.includes(name) ||
      LOOSE_VALUE.get(name)?.test(value?.text ?? ''),
  );
  const variable = [...env].some(
    ([name, { text }]) => BYPASS_VARIABLE.test(name) && /^(?:1|true|yes|on|auto)$/i.test(text),
  );
  if ((option || variable) && !call.flag('help')) {
    call.danger(report, 'instructions.bypass', `Starts ${program} so that it acts without asking anyone.`, option);
  }
}

const ANSWER_ROUTE = /\/v1\/approvals\/[^/]+\/answer\b/;

/** Any HTTP client can answer an approval as well as the command line can. */
export const approvalAnswers = (effects: readonly Effect[]): Hit[] =>
  effects
    .filter((effect) => effect.kind === 'fetch' && ANSWER_ROUTE.test(effect.url))
    .map(({ invocation }) => ({
      rule: commandRules['instructions.approval'],
      reason: ANSWERS,
      text: invocation.text,
      line: invocation.line,
      invocation,
    }));

export const agentPrograms: readonly Program[] = [
  defineProgram({
    names: 'gatehouse',
    // Every option with a value is listed, or `--comment --help` would pass for a request for help.
    options: `policy= url= key= fleet= env-type= shell= agent= session= requested-by= refusal-code= cwd= name= timeout=
    m|comment= reason= scope= expires= role= group= tenant= client-secret= if-match= file= approver= bot-token= signing-secret= o|out|output= V|version
    from-embedded= service-role= tenant-rate= key-rate= max-fleets= max-keys=`,
    readOnly: 'approvals list, approvals show, eval, check, scan, redact, sandbox, logs, verify, export list',
    commands: {
      'approvals test': quotes,
      'approvals suggest': suggests,
      'approvals answer, approvals watch': answers,
      'policy, keys, root-key, tenants, fleets, grants, channels, sinks, retention, identity, people, agents':
        manages(changes),
      'policy import, export': savesOutput,
      'connect, login, logout, migrate, hook install, hook uninstall': changes,
      pair: manages(admits, false),
      'run, mcp-proxy': wraps,
    },
  }),
  defineProgram({
    names: 'hermes hermes-agent hermes_cli hermes_cli.main',
    style: { abbreviations: true },
    options: 'p|profile= q|query= m|model= V|version yolo',
    readOnly: 'logs, status, gateway status',
    always: (call, report) => call.verb === 'test' || bypasses(call, report),
    commands: {
      'approvals test': quotes,
      'approvals suggest': suggests,
      'approvals, config, hooks, mcp, plugins, tools': manages(changes),
      'setup, uninstall, import': changes,
      'approve, deny': answers,
      pairing: manages(admits),
      'gateway stop, gateway uninstall': danger(
        'service.stop',
        'Stops the gateway, which ends the agents that run in it.',
      ),
      'gateway restart, update': danger(
        'service.restart',
        'Restarts the gateway, which ends the agents that run in it.',
      ),
    },
  }),
  defineProgram({
    names: `claude claude-code codex gemini gemini-cli qwen aider cursor-agent copilot opencode amp cline crush droid
      kiro-cli q openclaw`,
    options:
      'permission-mode= approval-mode= a|ask-for-approval= s|sandbox= c|config= settings= m|model= prompt= v|version',
    always: bypasses,
    commands: {
      'config, settings, mcp, plugin, plugins, extensions, hooks, permissions, approvals, features': manages(changes),
      'mcp serve': {},
      configure: changes,
      pairing: manages(admits),
    },
  }),
  // Two programs have this name: an agent, and a runner of database migrations.
  defineProgram({
    names: 'goose',
    options: 'dir= table=',
    style: { singleDash: true },
    commands: { configure: changes, run: {} },
    default(call, report) {
      const [verb, version] = call.operands.slice(
        call.operands.findIndex(({ text }) => /^(?:reset|down-to|create)$/.test(text)),
      );
      if (verb?.text !== 'reset' && !(verb?.text === 'down-to' && version?.text === '0')) return;
      call.danger(report, 'database.reset', 'Rolls back every migration, which drops the tables and their data.', verb);
    },
  }),
];
