import { once } from 'node:events';
import { onTestFinished } from 'vitest';

/** Starts a server on a free loopback port, and gives its origin. It closes when the test ends. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}
