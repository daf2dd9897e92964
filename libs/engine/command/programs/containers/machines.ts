/** System containers and local virtual machines: LXD, libvirt, Multipass, Apptainer and the like. */
import { withText } from '../../invocation.js';
import type { Program } from '../../program.js';
import { danger, dangerWith, defineProgram, type Inspect } from '../define.js';
import { mountsHost, runsInContainer } from './run.js';

const stops = danger('service.container-stop', 'Stops {the machine}; whatever runs in it is interrupted.');
const restarts = danger('service.container-restart', 'Restarts {the machine}, which interrupts what runs in it.');
const deletes = danger('infrastructure.destroy', 'Deletes {the machine} with its data; this cannot be undone.');

const executes: Inspect = (call, report) => {
  report.runsOn(call.operands[0]);
  report.runs(call.trailing ?? call.operands.slice(1), { remote: true });
};

export const machinePrograms: readonly Program[] = [
  defineProgram({
    names: 'lxc incus multipass limactl colima machinectl docker-machine qm pct orb orbctl',
    options: 'project= p|profile=',
    readOnly: 'list|ls, info, status, image list',
    commands: {
      'stop, pause, suspend, shutdown, poweroff, terminate, kill': stops,
      'restart, reboot, reset': restarts,
      'delete|rm|remove, destroy, purge, prune, factory-reset, storage delete, storage volume delete, snapshot delete':
        deletes,
      'exec, shell': executes,
    },
  }),
  defineProgram({
    names: 'virsh vboxmanage',
    options: 'c|connect=',
    readOnly: 'list, dominfo, domstate, showvminfo',
    commands: {
      'shutdown, destroy, suspend, net-destroy, pool-destroy': stops,
      'reboot, reset': restarts,
      'undefine, vol-delete, vol-wipe, pool-delete, snapshot-delete, snapshot-revert, unregistervm': deletes,
      controlvm: (call, report) =>
        call.operands.some(({ text }) => /^(?:poweroff|reset|acpipowerbutton|pause)$/.test(text)) &&
        stops(call, report),
    },
  }),
  defineProgram({
    names: 'crictl',
    globals: 'r|runtime-endpoint= i|image-endpoint= c|config= t|timeout=',
    readOnly: 'ps, pods, images, inspect, inspectp, logs, info, stats',
    commands: {
      'stop, stopp': stops,
      'rm, rmp, rmi': {
        options: 'f|force a|all q|prune',
        inspect: dangerWith(
          'force all prune',
          'infrastructure.container-remove',
          'Removes {everything of its kind} from the node.',
        ),
      },
      exec: runsInContainer,
    },
  }),
  defineProgram({
    names: 'ctr buildah',
    globals: 'n|namespace= a|address=',
    commands: {
      run: runsInContainer,
      'task|tasks|t exec': { ...runsInContainer, options: 'exec-id= cwd= user=' },
      'task|tasks|t kill': stops,
      'rm, rmi, prune': {
        options: 'a|all f|force p|prune',
        inspect: dangerWith(
          'all force prune',
          'infrastructure.container-prune',
          'Removes {everything of its kind} from the engine.',
        ),
      },
    },
  }),
  defineProgram({
    names: 'singularity apptainer',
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
  }),
];
