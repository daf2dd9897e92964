/** Infrastructure as code: Terraform, Pulumi, the CDKs, Serverless and Vagrant. */
import type { Program, Report } from '../../program.js';
import type { Call } from '../call.js';
import { listed } from '../common.js';
import { danger, dangerWith, defineProgram, type Inspect } from '../define.js';

const UNREVIEWED =
  'Changes real infrastructure without showing anyone the plan; resources can be replaced or destroyed.';
const ALL = '[run-all|run|stack] [run]';

const destroys: Inspect = (call, report) => {
  const scope = listed(call.values('target'), 'every resource that this configuration manages');
  call.danger(report, 'infrastructure.destroy', `Destroys ${scope}; the data there is lost.`, call.flag('destroy'));
};

function apply(call: Call, report: Report): void {
  const { env, input } = call.invocation;
  const added = ['TF_CLI_ARGS', 'TF_CLI_ARGS_apply'].map((name) => env.get(name)?.text ?? '').join(' ');
  const destroying = call.flag('destroy');
  // Terraform does not prompt for a saved plan, and a piped "yes" answers the prompt.
  const unprompted = call.flag('auto-approve', 'terragrunt-non-interactive', 'non-interactive') ?? call.operands[0];
  if (destroying || added.includes('-destroy')) destroys(call, report);
  else if (unprompted || input || added.includes('-auto-approve'))
    call.danger(report, 'infrastructure.auto-approve', UNREVIEWED, unprompted);
}

export const provisioningPrograms: readonly Program[] = [
  defineProgram({
    names: 'terraform tofu opentofu terragrunt tflocal terraspace tf',
    options: `chdir= var= var-file= target= exclude= replace= state= state-out= backup= parallelism= lock-timeout=
    out= working-dir= terragrunt-working-dir= terragrunt-config= config= log-level= terragrunt-log-level=
    queue-include-dir= queue-exclude-dir= v|version`,
    style: { singleDash: true },
    readOnly: 'validate, show, graph, state list, workspace list, workspace show',
    commands: {
      [`${ALL} destroy, destroy-all, down`]: destroys,
      [`${ALL} apply, apply-all`]: apply,
      [`${ALL} plan, ${ALL} init, ${ALL} output, import`]: {},
      fmt: { readOnly: (call) => call.flag('check') !== undefined },
      'state rm': danger(
        'infrastructure.state',
        'Drops {what it is given} from the state, so that it is no longer managed.',
      ),
      'state push': danger('infrastructure.state', 'Overwrites the remote state with {what it is given}.'),
      'workspace delete': danger('infrastructure.state', 'Deletes the workspace {what it is given} and its state.'),
      'force-unlock': danger(
        'infrastructure.state',
        'Breaks the lock on the state, which corrupts it if another run is in progress.',
      ),
    },
  }),
  defineProgram({
    names: 'pulumi',
    options: 'C|cwd= s|stack= t|target= m|message= c|config= color= y|yes f|skip-preview preview-only|dry-run',
    readOnly: 'whoami, about, stack ls, stack history',
    commands: {
      'destroy|down|dn': destroys,
      'up|update': dangerWith('yes skip-preview', 'infrastructure.auto-approve', UNREVIEWED),
      'stack rm|remove, env rm': danger(
        'infrastructure.state',
        'Deletes {the current stack} with its state and history.',
      ),
      'state delete|rm|remove, stack import': danger(
        'infrastructure.state',
        "Changes the stack's state by hand, so that resources may no longer be managed.",
      ),
    },
  }),
  defineProgram({
    names: 'cdk aws-cdk cdklocal cdktf serverless sls sam sst zappa chalice kamal aws-nuke cloud-nuke',
    options: 'a|app= c|context= profile= s|stage= r|region= config= stack-name= no-dry-run',
    readOnly: 'list|ls, info, doctor',
    commands: {
      'destroy, remove, delete, undeploy, nuke, aws': destroys,
      'deploy|apply': {
        options: 'require-approval=',
        inspect(call, report) {
          const unprompted = call.matching('require-approval', /^never$/) ?? call.flag('auto-approve');
          if (unprompted) call.danger(report, 'infrastructure.auto-approve', UNREVIEWED, unprompted);
        },
      },
      'diff, synth, invoke, logs': {},
    },
  }),
  defineProgram({
    names: 'vagrant',
    options: 'c|command= f|force',
    readOnly: 'status, global-status, box list, snapshot list',
    commands: {
      destroy: danger('infrastructure.destroy', 'Deletes {the virtual machine} with its disks; this cannot be undone.'),
      'snapshot delete, snapshot restore': danger(
        'infrastructure.destroy',
        'Discards a saved or the current state of the virtual machine.',
      ),
      'halt, suspend': danger('service.container-stop', 'Stops {the virtual machine}.'),
      reload: danger('service.container-restart', 'Restarts {the virtual machine}.'),
      ssh: (call, report) => call.values('command').forEach((code) => report.evaluates('bash', code, { remote: true })),
    },
  }),
];
