/** Serves a built site under a sub-path, as a university's web space would. Usage: serve-site.js FOLDER ADDRESS */
import { createServer } from 'node:http';
import sirv from 'sirv';

const [folder, address] = process.argv.slice(2);
const { hostname, port, pathname } = new URL(address);
const serve = sirv(folder, { dev: true });

createServer((request, response) => {
  if (request.url.startsWith(pathname)) {
    request.url = request.url.slice(pathname.length - 1);
    serve(request, response);
  } else response.writeHead(404).end();
}).listen(Number(port), hostname);
