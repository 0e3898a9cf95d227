/** Four times the largest diff, because JSON escapes lengthen it. */
export const MAX_MESSAGE_BYTES = 256 * 2 ** 20;

const EDGE_BYTES = 512;
const ID = String.raw`"id"\s*:\s*(?:(-?\d+)|"([^"\\]*)")`;
const OTHER_MEMBER = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"`;
// Whatever order a client writes the members in, only these can stand between the id and one end of the message.
const ID_BEFORE_PARAMS = new RegExp(String.raw`^\s*\{\s*(?:${OTHER_MEMBER}\s*,\s*)*${ID}`);
const ID_AFTER_PARAMS = new RegExp(String.raw`${ID}\s*(?:,\s*${OTHER_MEMBER}\s*)*\}\s*$`);

export interface Refusal {
  jsonrpc: '2.0';
  id?: string | number;
  error: { code: number; message: string };
}

/** Collects one message. Past the limit it keeps only both ends, enough to tell the caller which request failed. */
export class MessageBuffer {
  #chunks: Buffer[] = [];
  #length = 0;
  #head?: string;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length <= MAX_MESSAGE_BYTES) return;
    this.#head ??= Buffer.concat(this.#chunks, EDGE_BYTES).toString();
    this.#chunks = [Buffer.concat(this.#chunks.slice(-2)).subarray(-EDGE_BYTES)];
  }

  finish(): Buffer | Refusal {
    const kept = Buffer.concat(this.#chunks);
    if (this.#head === undefined) return kept;
    const [, number, name] = ID_BEFORE_PARAMS.exec(this.#head) ?? ID_AFTER_PARAMS.exec(kept.toString()) ?? [];
    const message = `The request is larger than the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB. Review the change in parts.`;
    return { jsonrpc: '2.0', id: number === undefined ? name : Number(number), error: { code: -32600, message } };
  }
}
