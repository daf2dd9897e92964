/** Keeps a second process out of the embedded store, with a lock that the kernel drops when its holder dies. */
import { once } from 'node:events';
import { constants, open, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';

type Unlock = () => Promise<unknown>;

export class DirectoryInUse extends Error {}

export async function lockDirectory(directory: string): Promise<Unlock> {
  try {
    return await (['linux', 'win32'].includes(process.platform) ? lockByName(directory) : lockByFile(directory));
  } catch (error) {
    if (!['EADDRINUSE', 'EAGAIN'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new DirectoryInUse(
      `${directory} is in use by another Gatehouse process. Stop that one, or give this one its own GATEHOUSE_DATA_DIR.`,
    );
  }
}

/** An abstract socket or a named pipe, named after the directory itself so that every path to it agrees. */
async function lockByName(directory: string): Promise<Unlock> {
  const { dev, ino } = await stat(directory, { bigint: true });
  const name = `${process.platform === 'win32' ? '\\\\.\\pipe\\' : '\0'}gatehouse-${dev}-${ino}`;
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(name), 'listening');
  return () => once(server.close(), 'close');
}

/** macOS and the BSDs take an exclusive lock as part of `open`. */
async function lockByFile(directory: string): Promise<Unlock> {
  const O_EXLOCK = 0x20;
  const file = await open(
    join(directory, 'lock'),
    constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK,
  );
  return () => file.close();
}
