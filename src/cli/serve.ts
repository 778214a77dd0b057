import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import sirv from 'sirv';
import { UserError } from '../base/diagnostic';
import { DEFAULT_PORT } from '../library/operations';
import { type Command, EXIT } from './command';
import { print } from './terminal';

const LOOPBACK = '127.0.0.1';

export const serveCommand: Command = {
  usage: `stridewise [serve] [--port N]
  Serves the page to this computer alone, on port ${DEFAULT_PORT} or, if that is taken, a free one.`,

  async run(args) {
    const { port } = parseArgs({ args: [...args], options: { port: { type: 'string' } } }).values;
    if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65_536))
      throw new UserError(`\`--port\` takes a number from 0 to 65535, not \`${port}\`.`);
    // The bundle lies in build/, beside dist/.
    const site = fileURLToPath(new URL(/* @vite-ignore */ '../dist', import.meta.url));
    if (!existsSync(`${site}/index.html`)) throw new UserError('The page is not built. Run `npm run build`.');

    const server = createServer(answerFrom(site));
    if (port === undefined) await listen(server, DEFAULT_PORT).catch(() => listen(server, 0));
    else await listen(server, Number(port));
    print(`Stridewise is at http://localhost:${(server.address() as AddressInfo).port}/ (Ctrl+C stops it)`);
    return EXIT.clean;
  },
};

/** `sirv` lists the site's files once, and serves no others. What goes wrong with one request ends only that one. */
function answerFrom(site: string): RequestListener {
  const send = sirv(site, { etag: true });
  return (request, response) => {
    // HTTP lets a server answer any range with the whole file, and `sirv` misreads several kinds.
    delete request.headers.range;
    response.on('pipe', (file) => {
      file.on('error', () => response.destroy());
      response.on('close', () => file.destroy());
    });
    try {
      send(request, response);
    } catch {
      response.destroy();
    }
  };
}

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code, message }: NodeJS.ErrnoException) => {
    const problem = code === 'EADDRINUSE' ? 'it is in use' : message;
    throw new UserError(`Cannot serve on port ${port}: ${problem}. Choose another with \`--port\`.`);
  });
}
