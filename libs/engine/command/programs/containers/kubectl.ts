/** kubectl, and OpenShift's oc, which extends it. */
import { withText } from '../../invocation.js';
import type { Program, Report } from '../../program.js';
import type { Call } from '../call.js';
import { always, isUrl } from '../common.js';
import { danger, dangerWith, defineProgram } from '../define.js';
import { copiesWithContainer } from './run.js';

const NO_REPLICAS = /\breplicas["']?\s*(?::|,\s*["']?value["']?\s*:)\s*0\b/;
/** A workload's pods are named after it, so `deploy/web` is the target `web`. A node is no pod, and keeps its prefix. */
const RESOURCE_TYPE = /^(?!nodes?\/|no\/)[\w.]+\//;

function subject(call: Call): string {
  const files = call.values('filename', 'kustomize').map(({ text }) => `what ${text} describes`);
  const selector = call.value('selector');
  const namespace = call.flag('all-namespaces') ? 'every namespace' : call.value('namespace')?.text;
  const context = call.value('context');
  return (
    [
      call.flag('all') && 'all',
      ...call.operands.slice(0, 6).map(({ text }) => text),
      files.join(' and '),
      selector && `matching ${selector.text}`,
      namespace && `in ${namespace}`,
      context && `on ${context.text}`,
    ]
      .filter(Boolean)
      .join(' ') || 'what it is given'
  );
}

function executes(call: Call, report: Report): void {
  const privileged = call.flag('privileged') ?? call.matching('profile', /^sysadmin$/);
  const node = call.verb === 'debug' ? call.operands.find(({ text }) => /^nodes?\//.test(text)) : undefined;
  const overrides = call.values('overrides').find(({ text }) => /"(?:privileged|hostPID)"\s*:\s*true/.test(text));
  const cause = privileged ?? node ?? overrides;
  if (cause) call.danger(report, 'privilege.container', 'Runs a pod that can take over its node.', cause);
  const command = call.trailing ?? (call.verb === 'exec' || call.verb === 'rsh' ? call.operands.slice(1) : []);
  const [pod] = call.operands;
  report.runsOn(pod && withText(pod, pod.text.replace(RESOURCE_TYPE, '')));
  if (!command[0]?.text.startsWith('-')) report.runs(command, { remote: true });
}

function scales(call: Call, report: Report): void {
  const zero = call.matching('replicas', /^0+$/) ?? call.matching('patch', NO_REPLICAS);
  if (zero) call.danger(report, 'service.remote-stop', `Scales ${subject(call)} to zero, which stops it.`, zero);
}

const table = defineProgram({
  names: 'kubectl oc kubecolor k microk8s.kubectl',
  needTargets: 'delete, drain',
  options: `n|namespace= context= cluster= user= kubeconfig= s|server= token= as= as-group= as-uid= request-timeout=
    v= cache-dir= certificate-authority= client-certificate= client-key= tls-server-name= f|filename= k|kustomize=
    l|selector= field-selector= o|output= c|container= grace-period= timeout= A|all-namespaces R|recursive image=
    type= field-manager= dry-run?`,
  readOnly: `get, describe, explain, top, events, diff, api-resources, api-versions, cluster-info, wait, auth can-i,
    auth whoami, rollout status, rollout history, config current-context, config get-contexts, config get-clusters,
    status, whoami`,
  always(call, report) {
    for (const url of call.values('filename', 'kustomize').filter(isUrl)) report.fetches(url);
  },
  commands: {
    'cluster-info dump': {
      options: 'output-directory=',
      inspect: (call, report) => call.values('output-directory').forEach((folder) => report.writes(folder)),
      readOnly: (call) => !call.value('output-directory'),
    },
    logs: { options: 'f|follow', readOnly: always },
    delete(call, report) {
      const reason = `Deletes ${subject(call)} from the cluster.`;
      call.danger(report, 'infrastructure.kubernetes-delete', reason, call.flag('all'), call.flag('all-namespaces'));
    },
    apply: dangerWith(
      'prune force',
      'infrastructure.kubernetes-delete',
      'Applies the manifests and deletes the resources that are missing from them or conflict.',
    ),
    replace: dangerWith('force', 'infrastructure.kubernetes-delete', 'Deletes the resources and creates them again.'),
    'adm prune': dangerWith('confirm', 'infrastructure.kubernetes-delete', 'Deletes old {objects} from the cluster.'),
    '[adm] drain': danger('service.drain', 'Evicts every pod from the node {that it selects}.'),
    '[adm] taint': (call, report) => {
      const taint = call.operands.find(({ text }) => text.endsWith(':NoExecute'));
      if (taint) call.danger(report, 'service.drain', `Evicts the pods that do not tolerate ${taint.text}.`, taint);
    },
    'rollout restart': (call, report) =>
      call.danger(report, 'service.remote-restart', `Restarts every pod of ${subject(call)}.`),
    'scale, patch': { options: 'replicas= current-replicas= p|patch=', inspect: scales },
    'exec, run, debug': {
      options: 'env= profile= overrides= target= restart= port= labels= pod-running-timeout=',
      inspect: executes,
    },
    rsh: { stopAtOperand: true, inspect: executes },
    cp: copiesWithContainer,
    create: {
      options: 'from-file= from-env-file= from-literal= key= cert=',
      inspect(call, report) {
        for (const file of call.values('from-file', 'from-env-file', 'key'))
          report.sends(withText(file, file.text.replace(/^[^=]*=/, '')));
      },
    },
    'config view': {
      inspect: dangerWith(
        'raw flatten',
        'credentials.print-stored',
        "Prints the kubeconfig with the clusters' keys and tokens.",
      ),
      readOnly: always,
    },
  },
});

export const kubectl: Program = {
  ...table,
  // A kubeconfig can name a program to run for credentials, and a profile is written to a file.
  readOnly: (invocation) =>
    table.readOnly?.(invocation) === true &&
    !invocation.args.some(({ text }) => /^--(?:kubeconfig|profile)/.test(text)),
};
