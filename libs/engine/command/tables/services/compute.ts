/** Rented GPUs, machine-learning platforms, and the schedulers of shared computers. */
import type { Table } from '../row.js';
import { DELETE } from './words.js';

export const compute: Table = {
  'vastai vast vast.py': {
    'publish.compute': 'create|launch|start instance|instances|endpoint|workergroup|autogroup',
    'infrastructure.cloud-delete': 'destroy|delete|recycle',
    'service.remote-stop': 'stop|reboot',
    'publish.payment': 'transfer credit, prepay',
    'access.token': 'create|reset api-key',
  },
  'runpodctl brev tnr prime pspace paperspace gradient lium jl shadeform': {
    'publish.compute': 'create|start|up, pod|pods|machine|machines|notebooks|instance create|start, project deploy',
    'infrastructure.cloud-delete': `[pod|pods|machine|machines|instance] ${DELETE}|terminate`,
    'service.remote-stop': '[pod|pods|machine|machines] stop',
  },
  sky: {
    'publish.compute': '[jobs|spot] launch, start, serve up|update',
    'infrastructure.cloud-delete': '[serve] down, storage|volumes delete',
    'service.remote-stop': 'stop, [jobs] cancel',
  },
  dstack: {
    'publish.compute': 'apply|run',
    'infrastructure.cloud-delete': '[fleet|volume] delete',
    'service.remote-stop': 'stop',
  },
  modal: {
    'publish.deploy': 'deploy, app rollback',
    'publish.compute': 'run -d|--detach, run|shell --gpu',
    'access.token': 'token new, secret create --force',
    'data.delete': 'dict|queue clear',
  },
  ray: { 'publish.compute': 'up', 'infrastructure.destroy': 'down|teardown', complete: true },
  'anyscale coiled': {
    'publish.compute': 'job submit, cluster|notebook start, run',
    'publish.deploy': 'service deploy|rollout',
    'infrastructure.cloud-delete': '* terminate|delete',
  },
  'truss cog bentoml': {
    'publish.deploy': 'push|deploy, deployment create|update|apply',
    'infrastructure.cloud-delete': 'deployment delete|terminate',
  },
  'openai together firectl': {
    'publish.compute': 'api fine_tun*.create, fine-tuning|endpoints create, create deployment|sftj',
    'data.delete': 'api *.delete',
  },
  'hf huggingface-cli': {
    'publish.package': 'upload|upload-large-folder',
    'publish.compute': 'jobs [uv] run, endpoints deploy',
    'infrastructure.forge-delete': 'repo|repos|repo-files delete',
    'credentials.print-secret': 'auth token',
    complete: true,
  },
  kaggle: {
    'publish.package': 'datasets|d|models create|version, kernels|k push, competitions|c submit',
    'data.delete': '* delete',
  },
  ollama: { 'publish.package': 'push', complete: true },
  wandb: { 'data.delete': 'sync --clean-force', except: 'artifact cache, purge-cache' },
  mlflow: { 'data.delete': 'gc, experiments|runs delete', 'publish.deploy': 'deployments create|update' },
  databricks: {
    'publish.deploy': 'bundle|apps deploy',
    'publish.compute': 'clusters|warehouses create|start',
    'credentials.print-secret': 'secrets get-secret, auth token',
    'access.token': 'tokens create|revoke, token-management create-*',
    'access.grant': 'permissions|grants set|update, secrets put-acl',
    'access.account': 'users|service-principals create',
    'infrastructure.cloud-delete': 'clusters permanent-delete',
  },
  // Cancelling one job by its id is like `kill PID`.
  scancel: { 'process.end-sessions': '-u|--user|--me|-p|--partition|-A|--account|-t|--state|-n|--name|-w|--nodelist' },
  'qdel bkill condor_rm condor_hold': { 'process.end-sessions': 'all|0, -u|-all|-a|-constraint', complete: true },
  scontrol: {
    'service.remote-shutdown': 'reboot|reboot_nodes|shutdown',
    'service.drain': 'update ... state=drain|state=down',
    'infrastructure.change': 'delete|reconfigure|reconfig|takeover, create|update partition*|node*|reservation*',
    'process.end-sessions': 'suspend|requeue',
    'access.token': 'token',
    windows: true,
  },
  sacctmgr: { 'access.account': 'add|create|delete|remove|modify', 'data.overwrite': 'load' },
  pbsnodes: { 'service.drain': '-o' },
  'condor_off condor_restart condor_drain qterm': { 'service.remote-stop': '...' },
  'pcluster ecs-cli': { 'publish.compute': 'create-cluster|up', 'infrastructure.destroy': 'delete-*|down' },
};
