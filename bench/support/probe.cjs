// Preloaded into a measured program: it says what it has used when it gets SIGUSR2, and when it exits.
const { writeSync } = require('node:fs');

function say() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const { rss, heapUsed, external } = process.memoryUsage();
  const [cpuMs, peakMb] = [(userCPUTime + systemCPUTime) / 1000, maxRSS / 1024];
  writeSync(
    2,
    `usage ${JSON.stringify({ cpuMs, peakMb, residentMb: rss / 2 ** 20, liveMb: (heapUsed + external) / 2 ** 20 })}\n`,
  );
}

process.on('exit', say).on('SIGUSR2', () => {
  globalThis.gc?.();
  say();
});
