import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An HTTP server on 127.0.0.1 that records its requests. `handle` returns [status, body, headers], or nothing to hang. */
export async function loopback(handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const seen = {
      method: request.method,
      url: request.url,
      headers: request.headers,
      body: await text(request),
    };
    requests.push(seen);
    const answer = handle(seen);
    if (answer) response.writeHead(answer[0], { 'content-type': 'text/html', ...answer[2] }).end(answer[1]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, requests };
}
