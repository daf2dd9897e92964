/** `gatehouse sandbox`: prints the hardened container command that the policy asks for. */
import { Option, type Command } from 'commander';
import { shellJoin } from '#engine/shell-quote';
import { repeated } from '../options.js';
import { note, present } from '../output.js';
import { openPolicy } from '../policy-source.js';
import { sandboxArgv } from '../sandbox.js';

interface Options {
  policy?: string;
  runtime?: string;
  image?: string;
  mount?: string[];
  interactive?: boolean;
}

/** Stands where the image goes when nothing names one, so that the flags can still be read. */
const placeholder = 'IMAGE';

export function register(command: Command): void {
  command
    .argument('[command...]', 'what to run in the container, after --')
    .option('--policy <file>', 'follow this file, with no server')
    .addOption(
      new Option('--runtime <name>', "by default the policy's backend, or docker").choices([
        'docker',
        'singularity',
        'apptainer',
      ]),
    )
    .option('--image <image>', 'the image, if the policy names none')
    .option('--mount <folder>', 'mount only this allowed folder; may be repeated', repeated)
    .option('-i, --interactive', 'keep standard input open')
    .action(async (words: string[], { policy: file, mount, ...options }: Options) => {
      const { name: policy, sandbox } = await openPolicy(file);
      const settings = await sandbox();
      const section = (options.runtime ?? settings.backend).match(/singularity|apptainer/) ? 'singularity' : 'docker';
      const image = options.image ?? settings[section].image ?? placeholder;
      const argv = sandboxArgv(settings, { ...options, image, mounts: mount, command: words });

      note(`Policy: ${policy}`);
      if (image === placeholder) note(`It names no image: set terminal.${section}.image, or pass --image.`);
      present(command, { policy, argv, command: shellJoin(argv) }, (result) => result.command);
    });
}
