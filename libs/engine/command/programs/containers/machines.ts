/** System containers and local virtual machines: LXD, libvirt, Multipass, Apptainer and their kin. */
import { withText } from '../../invocation.js';
import type { Tool } from '../../program.js';
import { infrastructureRules, serviceRules } from '../clouds/rules.js';
import { asks, asksWith, subcommandTool, type Inspect } from '../define.js';
import { mountsHost, runsInContainer } from './run.js';

const stops = asks(serviceRules.containerStop, 'Stops $; whatever runs in it is interrupted.', 'the machine');
const restarts = asks(serviceRules.containerRestart, 'Restarts $, which interrupts what runs in it.', 'the machine');
const deletes = asks(infrastructureRules.destroy, 'Deletes $ with its data; this cannot be undone.', 'the machine');

const executes: Inspect = (call, report) => report.runs(call.trailing ?? call.operands.slice(1), { remote: true });

const managers = subcommandTool({
  programs: [
    'lxc',
    'incus',
    'multipass',
    'limactl',
    'colima',
    'machinectl',
    'docker-machine',
    'qm',
    'pct',
    'orb',
    'orbctl',
  ],
  options: 'project= p|profile=',
  readOnly: 'list|ls, info, status, image list',
  commands: {
    'stop, pause, suspend, shutdown, poweroff, terminate, kill': stops,
    'restart, reboot, reset': restarts,
    'delete|rm|remove, destroy, purge, prune, factory-reset, storage delete, storage volume delete, snapshot delete':
      deletes,
    'exec, shell': executes,
  },
});

const hypervisors = subcommandTool({
  programs: ['virsh', 'vboxmanage'],
  options: 'c|connect=',
  readOnly: 'list, dominfo, domstate, showvminfo',
  commands: {
    'shutdown, destroy, suspend, net-destroy, pool-destroy': stops,
    'reboot, reset': restarts,
    'undefine, vol-delete, vol-wipe, pool-delete, snapshot-delete, snapshot-revert, unregistervm': deletes,
    controlvm: (call, report) =>
      call.operands.some(({ text }) => /^(?:poweroff|reset|acpipowerbutton|pause)$/.test(text)) && stops(call, report),
  },
});

const crictl = subcommandTool({
  programs: ['crictl'],
  globals: 'r|runtime-endpoint= i|image-endpoint= c|config= t|timeout=',
  readOnly: 'ps, pods, images, inspect, inspectp, logs, info, stats',
  commands: {
    'stop, stopp': stops,
    'rm, rmp, rmi': {
      options: 'f|force a|all q|prune',
      inspect(call, report) {
        const wide = call.flag('force', 'all', 'prune');
        if (wide)
          call.danger(
            report,
            infrastructureRules.containerRemove,
            `Removes ${call.targets('everything of its kind')} from the node.`,
            wide,
          );
      },
    },
    exec: runsInContainer,
  },
});

const containerd = subcommandTool({
  programs: ['ctr', 'buildah'],
  globals: 'n|namespace= a|address=',
  commands: {
    run: runsInContainer,
    'task|tasks|t exec': { ...runsInContainer, options: 'exec-id= cwd= user=' },
    'task|tasks|t kill': stops,
    'rm, rmi, prune': {
      options: 'a|all f|force p|prune',
      inspect: asksWith(
        'all force prune',
        infrastructureRules.containerPrune,
        'Removes $ from the engine.',
        'everything of its kind',
      ),
    },
  },
});

const apptainer = subcommandTool({
  programs: ['singularity', 'apptainer'],
  commands: {
    'exec, run, shell, instance start': {
      options: `B|bind= H|home= W|workdir= S|scratch= o|overlay= env= env-file= pwd|cwd= network= hostname= security=
          drop-caps= add-caps= memory= cpus= pids-limit= no-mount= app=`,
      stopAtOperand: true,
      inspect(call, report) {
        for (const option of call.every('bind')) {
          const { value } = option;
          for (const bind of value?.text.split(',') ?? [])
            if (value) mountsHost(call, report, withText(value, bind.replace(/:.*/s, '')), option);
        }
        if (call.verb === 'exec') report.runs(call.operands.slice(1));
      },
    },
    'instance stop': stops,
  },
});

export const machineTools: readonly Tool[] = [managers, hypervisors, crictl, containerd, apptainer];
