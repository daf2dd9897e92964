/** The ways to destroy infrastructure, and to interrupt what runs on it. */
import { rule } from '../../rules.js';

const outward = { outward: true };
/** What is stopped can be started again, so these may be suggested for an allowlist. */
const recoverable = { destructive: false };

export const infrastructureRules = {
  destroy: rule(
    'infrastructure',
    'destroy',
    'Destroying a stack, cluster or machine with a provisioning tool.',
    outward,
  ),
  autoApprove: rule(
    'infrastructure',
    'auto-approve',
    'Applying infrastructure changes with nobody reviewing them.',
    outward,
  ),
  state: rule('infrastructure', 'state', "Deleting or overwriting a provisioning tool's state.", outward),
  cloudDelete: rule('infrastructure', 'cloud-delete', 'Deleting a resource at a cloud or hosting provider.', outward),
  storageDelete: rule(
    'infrastructure',
    'storage-delete',
    'Deleting objects, buckets or backups in remote storage.',
    outward,
  ),
  kubernetesDelete: rule('infrastructure', 'kubernetes-delete', 'Deleting Kubernetes resources or releases.', outward),
  forgeDelete: rule(
    'infrastructure',
    'forge-delete',
    'Deleting a repository, release or other object on a code host.',
    outward,
  ),
  containerRemove: rule(
    'infrastructure',
    'container-remove',
    'Removing containers, images or services by force.',
    outward,
  ),
  containerPrune: rule(
    'infrastructure',
    'container-prune',
    'Pruning containers, images, networks or volumes.',
    outward,
  ),
  volumeRemove: rule('infrastructure', 'volume-remove', "Removing a container's volumes.", outward),
} as const;

export const serviceRules = {
  stop: rule('service', 'stop', 'Stopping or disabling a service.', recoverable),
  restart: rule('service', 'restart', 'Restarting a service.', recoverable),
  containerStop: rule(
    'service',
    'container-stop',
    'Stopping, pausing or killing a container or virtual machine.',
    recoverable,
  ),
  containerRestart: rule('service', 'container-restart', 'Restarting a container or virtual machine.', recoverable),
  drain: rule('service', 'drain', "Evicting a node's workloads.", { ...recoverable, ...outward }),
  remoteRestart: rule('service', 'remote-restart', 'Restarting a workload in a cluster or a cloud.', {
    ...recoverable,
    ...outward,
  }),
  remoteStop: rule('service', 'remote-stop', 'Stopping a workload in a cluster or a cloud, or scaling it to zero.', {
    ...recoverable,
    ...outward,
  }),
} as const;
