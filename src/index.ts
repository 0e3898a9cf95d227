import { serveStdio } from './mcp/stdio.ts';

serveStdio();
