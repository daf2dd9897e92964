/** What installs software into a cluster, and what makes and removes the clusters themselves. */
import { joinWords, literal } from '../../invocation.js';
import type { Program } from '../../program.js';
import { isUrl } from '../common.js';
import { danger, dangerWith, defineProgram } from '../define.js';

const CLUSTER_OPTIONS = 'n|namespace= context= kube-context= kubeconfig= f|file= dry-run?';

const uninstalls = danger(
  'infrastructure.kubernetes-delete',
  'Deletes {what it manages} from the cluster, with the resources that belong to it.',
);

export const clusterPrograms: readonly Program[] = [
  defineProgram({
    names: 'helm helm3',
    options: `${CLUSTER_OPTIONS} f|values= set= set-string= set-file= version= repo= timeout= description= post-renderer= o|output=
    kube-apiserver= kube-token= kube-as-user= registry-config= repository-cache= repository-config=`,
    readOnly:
      'list|ls, status, history|hist, get, show|inspect, search, lint, env, repo list|ls, dependency list, plugin list',
    always(call, report) {
      for (const program of call.values('post-renderer')) report.runsHelper(program);
      for (const url of [...call.operands, ...call.values('repo', 'values')].filter(isUrl)) report.fetches(url);
    },
    commands: {
      'uninstall|delete|del|un': danger(
        'infrastructure.kubernetes-delete',
        'Uninstalls the release {that it is given} and deletes its resources from the cluster.',
      ),
      template: { readOnly: (call) => !call.find('output-dir', 'post-renderer', 'dependency-update') },
      upgrade(call, report) {
        const zero = call.values('set').find(({ text }) => /(?:^|[.,])replica(?:s|Count)=0(?:,|$)/.test(text));
        if (zero)
          call.danger(report, 'service.remote-stop', 'Scales a workload of the release to zero, which stops it.', zero);
      },
      'install, rollback, repo, plugin': {},
    },
  }),
  defineProgram({
    names: 'helmfile skaffold tilt kapp devspace istioctl cilium flux tk kpt kn tkn',
    options: `${CLUSTER_OPTIONS} e|environment= l|selector= p|profile= a|app=`,
    readOnly: 'list, get, status, diff, check, logs, tree',
    commands: {
      'delete, destroy, down, [x|experimental] uninstall, purge, prune, live destroy, service delete, pipeline delete, pipelinerun delete':
        uninstalls,
    },
  }),
  defineProgram({
    names: 'argocd argo velero',
    options: `${CLUSTER_OPTIONS} server= auth-token= l|selector= grpc-web-root-path=`,
    readOnly:
      'app list, app get, app diff, app history, app logs, proj list, cluster list, list, get, backup get, backup describe',
    commands: {
      [`delete, uninstall, app delete, app delete-resource, appset delete, proj delete, cluster rm, backup delete,
      schedule delete, restore delete`]: uninstalls,
      'app sync': dangerWith(
        'prune force',
        'infrastructure.kubernetes-delete',
        'Syncs {the application} and deletes the resources that are no longer in git.',
      ),
    },
  }),
  defineProgram({
    names: 'kind minikube k3d k3s k0s microk8s eksctl kops kubeadm clusterctl talosctl rke vcluster',
    options: 'n|name= p|profile= r|region= f|config-file= state= kubeconfig= cluster= nodes= e|endpoints=',
    readOnly: 'get, status, cluster list, profile list',
    commands: {
      'delete, reset, remove, cluster delete|rm, node delete, registry delete, cluster destroy': (call, report) => {
        // Without --yes, kops only shows what it would delete.
        if (call.invocation.program === 'kops' && !call.flag('yes', 'y')) return;
        const what = joinWords([...call.operands, ...call.values('name', 'profile')]).text || 'the cluster';
        call.danger(report, 'infrastructure.destroy', `Deletes ${what} with everything that runs on it.`);
      },
      'stop, pause, shutdown, cluster stop, node stop': danger(
        'service.remote-stop',
        'Stops {the cluster} and everything that runs on it.',
      ),
      reboot: danger('service.remote-restart', 'Reboots nodes of the cluster.'),
      drain: danger('service.drain', 'Evicts every pod from {the nodes}.'),
      'kubectl, helm, helm3, crictl': {
        stopAtOperand: true,
        inspect({ verb, invocation: { args } }, report) {
          const rest = args.slice(args.findIndex(({ text }) => text === verb) + 1);
          report.runs([literal(verb), ...(rest[0]?.text === '--' ? rest.slice(1) : rest)]);
        },
      },
      ssh: ({ operands }, report) =>
        operands.length > 0 && report.evaluates('bash', joinWords(operands), { remote: true }),
    },
  }),
  defineProgram({
    pattern: /^(?:k3s|rke2)(?:-agent)?-uninstall\.sh$/,
    default: danger('infrastructure.destroy', 'Removes Kubernetes from this machine, with the data of the cluster.'),
  }),
  defineProgram({
    names: 'nomad consul vault bao',
    options: 'address= namespace= region= token= mount= versions= task=',
    style: { singleDash: true },
    readOnly: 'status, job status, node status, alloc status, alloc logs',
    commands: {
      '[job] stop, alloc stop, operator seal, leave': danger(
        'service.remote-stop',
        'Stops {the service}; whatever depends on it is interrupted.',
      ),
      'job restart, alloc restart': danger(
        'service.remote-restart',
        'Restarts {what it is given}, which interrupts it for a moment.',
      ),
      'node drain': dangerWith('enable', 'service.drain', 'Evicts every allocation from {this node}.'),
      '[alloc] exec': {
        stopAtOperand: true,
        inspect: ({ operands }, report) => report.runs(operands.slice(1), { remote: true }),
      },
      [`delete, kv delete, kv destroy, kv metadata delete, secrets disable, auth disable, policy delete, namespace
      delete, volume delete, var purge, services deregister`]: danger(
        'infrastructure.cloud-delete',
        'Deletes {what it is given} from the cluster, with the data in it.',
      ),
    },
  }),
];
