/** Container engines and Kubernetes. Their deletes, stops and drains are judged in programs/containers. */
import type { Table } from '../row.js';
import { PRODUCTION } from './words.js';

const IN_PRODUCTION = `-n|--namespace|--context|--kube-context|--cluster|--kubeconfig=${PRODUCTION}`;
const SECRETS = 'secret|secrets|secret/*|secrets/*';
/** `config` prints the project's settings with every variable filled in. */
const COMPOSE_PRINTS =
  'config|convert --env-file|--environment !-q|--quiet|--services|--volumes|--images|--profiles|--no-interpolate';

export const containers: Table = {
  'docker podman podman-remote nerdctl finch': {
    'publish.package': `[image|manifest|compose|plugin|artifact] push, [buildx|compose] build|bake --push, compose publish,
      buildx imagetools create, [buildx] build -o|--output=type=registry*|*push=true*`,
    'publish.deploy': 'stack deploy|up, service rollback, service update --image|--rollback',
    'data.delete': 'compose up -V|--renew-anon-volumes',
    'credentials.print-secret': `swarm join-token|unlock-key !--rotate, secret inspect --showsecret, compose ${COMPOSE_PRINTS}`,
    'access.token': 'swarm join-token|unlock-key|ca --rotate, trust revoke, trust signer add|remove',
    'infrastructure.change': 'swarm join|update, swarm init --force-new-cluster, node promote|demote',
    'data.overwrite': 'volume import',
    'infrastructure.container-remove': 'kube play --down',
    except: 'push|tag localhost[:/]*|127.0.0.1:*',
  },
  'docker-compose podman-compose': {
    'data.delete': 'up -V|--renew-anon-volumes',
    'publish.package': 'push, build --push',
    'credentials.print-secret': COMPOSE_PRINTS,
  },
  'kubectl oc kubecolor k microk8s.kubectl': {
    'credentials.print-secret': `get ${SECRETS} -o|--output=yaml|json|jsonpath*|go-template*|template*|custom-columns*data*,
      get ${SECRETS} --template, view-secret, extract secret/*, whoami -t|--show-token, sa|serviceaccounts get-token`,
    'access.grant': `create clusterrolebinding|rolebinding, auth reconcile, certificate approve,
      [adm] policy add-*|remove-*, adm groups add-users|remove-users`,
    'access.token': 'create token, sa|serviceaccounts new-token',
    'publish.make-public': 'expose --type=LoadBalancer, proxy|port-forward --address=0.0.0.0',
    'publish.deploy': `apply|create|patch|set|replace|edit|scale|autoscale ${IN_PRODUCTION}, rollout undo`,
    'infrastructure.change': '[adm] cordon, adm upgrade --to|--to-latest|--to-image, [adm] taint ... *:NoSchedule',
    'infrastructure.kubernetes-delete': 'patch -p|--patch=*finalizers*',
  },
  'helm helm3': {
    'publish.deploy': `install|upgrade ${IN_PRODUCTION}, rollback`,
    'publish.package': 'push|cm-push, s3|gcs push',
    'credentials.print-secret': 'secrets view|decrypt|dec',
  },
  helmfile: { 'publish.deploy': `apply|sync -e|--environment=${PRODUCTION}, apply|sync ${IN_PRODUCTION}` },
  'skaffold devspace kapp tk': {
    'publish.deploy': `run|deploy|apply ${IN_PRODUCTION}, run|deploy -p|--profile=${PRODUCTION}, apply ${PRODUCTION}`,
  },
  argocd: {
    'publish.deploy': 'app sync|rollback',
    'credentials.print-secret': 'admin initial-password|export',
    'access.token': 'account generate-token|delete-token, proj role create-token|delete-token',
    'access.account': 'account update-password',
    'access.grant': 'proj role add-policy|add-group, cluster add',
    'infrastructure.change': 'repo|repocreds rm, admin import',
  },
  argo: { 'process.end-sessions': 'terminate|stop', 'credentials.print-secret': 'auth token' },
  'kubectl-argo-rollouts kargo': { 'publish.deploy': 'promote|undo|abort' },
  flux: { 'infrastructure.change': 'bootstrap|suspend, install !--export', 'publish.package': 'push artifact' },
  istioctl: { 'infrastructure.change': 'install|upgrade, tag set|remove' },
  cilium: { 'infrastructure.change': 'install|upgrade, clustermesh|hubble disable, config set' },
  calicoctl: { 'network.firewall-change': 'apply|create|replace|delete|patch' },
  velero: {
    'data.overwrite': 'restore create, create restore',
    'data.backup': 'backup-location|snapshot-location delete, schedule pause',
  },
  talosctl: {
    'infrastructure.change': 'upgrade|upgrade-k8s|apply-config|rollback|bootstrap|patch|edit, etcd leave|remove-member',
    'data.delete': 'wipe',
    'access.token': 'rotate-ca',
  },
  kubeadm: {
    'infrastructure.change': 'init|join, upgrade apply|node',
    'access.token': 'token create|delete, certs renew',
    'credentials.print-secret': 'token list',
  },
  eksctl: {
    'publish.compute': 'create cluster|nodegroup, scale nodegroup',
    'access.grant': 'create iamidentitymapping|iamserviceaccount|accessentry',
    'infrastructure.change': 'upgrade',
  },
  kops: { 'infrastructure.change': 'update|upgrade|rolling-update|create cluster --yes|-y' },
  clusterctl: { 'infrastructure.change': 'move, upgrade apply', 'credentials.print-secret': 'get kubeconfig' },
  'k3s k0s rke2 rke': {
    'data.overwrite': '--cluster-reset, restore, etcd snapshot-restore',
    'data.backup': 'etcd-snapshot delete|prune',
    'access.token': 'token create|rotate|delete, certificate|cert|secrets-encrypt rotate*',
  },
  'k0sctl kubeone k3sup rosa rancher': {
    'infrastructure.destroy': 'reset, delete cluster, cluster|clusters delete|rm',
    'infrastructure.change': 'apply|install|upgrade',
    'publish.compute': 'create cluster',
  },
  kubeseal: { 'credentials.print-secret': '--recovery-unseal' },
  virtctl: { 'service.remote-stop': 'stop|pause|restart|soft-reboot' },
  telepresence: { 'infrastructure.change': 'intercept|replace, helm uninstall', complete: true },
};
